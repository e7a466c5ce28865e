# deploy/make-keys && docker compose -f deploy/compose.yaml up --build
name: sensewire

x-common: &common
  image: sensewire:0.2.0
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: [/var/tmp]

services:
  engine:
    <<: *common
    build: {context: .., dockerfile: deploy/Dockerfile}
    command:
      - serve
      - --memory=1G
      - --feeds=/etc/sensewire/feeds.txt
      - --listen=tcp://0.0.0.0:7400
      - --key=/run/secrets/engine.key
      - --allow=/run/secrets/allowed.txt
      - --http=0.0.0.0:8080
      - --http-host=engine
      - --http-token=/run/secrets/token
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:7400-7401:7400-7401"]
    secrets: [engine.key, allowed.txt, token]
    volumes: ["data:/data", "./feeds.txt:/etc/sensewire/feeds.txt:ro"]
    mem_limit: 1536m
    stop_grace_period: 5m
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/readyz"]
      interval: 10s
      start_period: 5m

  worker:
    <<: *common
    command:
      - worker
      - --workers=1
      - --connect=tcp://engine:7400
      - --key=/run/secrets/worker.key
      - --server-key=/run/secrets/engine.pub
    secrets: [worker.key, engine.pub]
    depends_on: [engine]
    deploy: {replicas: 1}

volumes:
  data:

secrets:
  allowed.txt: {file: keys/allowed.txt}
  engine.key: {file: keys/engine.key}
  engine.pub: {file: keys/engine.pub}
  token: {file: keys/token}
  worker.key: {file: keys/worker.key}
