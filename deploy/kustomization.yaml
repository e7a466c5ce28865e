# deploy/make-keys && kubectl apply -k deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [kubernetes/engine.yaml, kubernetes/workers.yaml]
images:
  - {name: sensewire, newName: sensewire, newTag: 0.2.0} # Set newName to where you pushed the image.
configMapGenerator:
  - {name: sensewire-feeds, files: [feeds.txt]}
secretGenerator:
  - {name: sensewire-engine, files: [keys/engine.key, keys/allowed.txt, keys/token]}
  - {name: sensewire-worker, files: [keys/worker.key, keys/engine.pub]}
