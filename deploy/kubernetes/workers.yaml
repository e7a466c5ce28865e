# A worker listens on nothing and exits when it fails, so it has no probes.
apiVersion: apps/v1
kind: Deployment
metadata: {name: sensewire-worker}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: sensewire-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sensewire-worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # They would add variables named SENSEWIRE_*.
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: sensewire
          args:
            - worker
            - --workers=1
            - --connect=tcp://sensewire:7400
            - --key=/run/secrets/worker.key
            - --server-key=/run/secrets/engine.pub
          resources:
            requests: {cpu: 250m, memory: 64Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: keys, mountPath: /run/secrets, readOnly: true}
      volumes:
        - {name: keys, secret: {secretName: sensewire-worker, defaultMode: 0440}}
