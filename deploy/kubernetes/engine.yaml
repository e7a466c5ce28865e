apiVersion: v1
kind: Service
metadata: {name: sensewire}
spec:
  selector: {app.kubernetes.io/name: sensewire-engine}
  ports:
    - {name: http, port: 8080}
    - {name: requests, port: 7400}
    - {name: notices, port: 7401}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: sensewire-engine}
spec:
  serviceName: sensewire
  replicas: 1 # Engines share nothing. For a standby, see docs/scaling.md.
  selector:
    matchLabels: {app.kubernetes.io/name: sensewire-engine}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sensewire-engine}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # They would add variables named SENSEWIRE_*.
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 300
      containers:
        - name: engine
          image: sensewire
          args:
            - serve
            - --memory=1G
            - --workers=2
            - --feeds=/etc/sensewire/feeds.txt
            - --listen=tcp://0.0.0.0:7400
            - --key=/run/secrets/engine.key
            - --allow=/run/secrets/allowed.txt
            - --http=0.0.0.0:8080
            - --http-host=sensewire
            - --http-token=/run/secrets/token
          ports:
            - {name: http, containerPort: 8080}
            - {name: requests, containerPort: 7400}
            - {name: notices, containerPort: 7401}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5, failureThreshold: 120}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 10, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: http}, timeoutSeconds: 10}
          resources:
            requests: {cpu: "1", memory: 1280Mi}
            limits: {memory: 1536Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scratch, mountPath: /var/tmp}
            - {name: feeds, mountPath: /etc/sensewire, readOnly: true}
            - {name: keys, mountPath: /run/secrets, readOnly: true}
      volumes:
        - {name: scratch, emptyDir: {}}
        - {name: feeds, configMap: {name: sensewire-feeds}}
        - {name: keys, secret: {secretName: sensewire-engine, defaultMode: 0440}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
