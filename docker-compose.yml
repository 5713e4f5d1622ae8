# `make up` writes the secrets into .env and starts this. docs/operate/deployment.md explains every variable.
name: castlist

x-environment: &environment
  CASTLIST_HOST: 0.0.0.0
  CASTLIST_PORT: "8000"
  CASTLIST_PACK: ${CASTLIST_PACK:-standard}
  CASTLIST_KAFKA_SERVERS: kafka:19092
  CASTLIST_S3_ENDPOINT: http://minio:9000
  CASTLIST_S3_ACCESS_KEY: ${CASTLIST_S3_ACCESS_KEY:?run make up, which generates it}
  CASTLIST_S3_SECRET_KEY: ${CASTLIST_S3_SECRET_KEY:?run make up, which generates it}
  # Empty means castlist's default.
  CASTLIST_ATTEMPTS: ${CASTLIST_ATTEMPTS:-}
  CASTLIST_HANG_SECONDS: ${CASTLIST_HANG_SECONDS:-}
  CASTLIST_KEEP_SCRATCH_HOURS: ${CASTLIST_KEEP_SCRATCH_HOURS:-}
  CASTLIST_MAX_UPLOAD_BYTES: ${CASTLIST_MAX_UPLOAD_BYTES:-}
  CASTLIST_KAFKA_PARTITIONS: ${CASTLIST_KAFKA_PARTITIONS:-}
  CASTLIST_S3_SOURCES: ${CASTLIST_S3_SOURCES:-}

# No container name and no published port, so that any of these can be scaled.
x-service: &service
  build:
    context: .
    dockerfile: deploy/Dockerfile
    args:
      PACK: ${CASTLIST_PACK:-standard}
      HF_ENDPOINT: # these two are passed on only if they are set
      PIP_INDEX_URL:
  environment: *environment
  depends_on:
    kafka: { condition: service_healthy }
    minio: { condition: service_healthy }
  healthcheck:
    # Docker hands its proxy variables to containers, and this must not go through a proxy.
    test:
      - CMD
      - python
      - -c
      - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/readyz')
    interval: 15s
    timeout: 10s
    start_period: 60s
  init: true # reaps the children of a handler that was killed
  stop_grace_period: 30s
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  gateway:
    <<: *service
    command: [castlist, serve, gateway]
    environment:
      <<: *environment
      CASTLIST_TOKEN: ${CASTLIST_TOKEN:?run make up, which generates it}
    ports: ["127.0.0.1:${GATEWAY_PORT:-8000}:8000"]

  text-aligner:
    <<: *service
    command: [castlist, serve, text-aligner]

  shot-detector:
    <<: *service
    command: [castlist, serve, shot-detector]

  face-tracker:
    <<: *service
    command: [castlist, serve, face-tracker]

  landmark-descriptor:
    <<: *service
    command: [castlist, serve, landmark-descriptor]

  speaker-detector:
    <<: *service
    command: [castlist, serve, speaker-detector]

  namer:
    <<: *service
    command: [castlist, serve, namer]

  kafka:
    image: ${KAFKA_IMAGE:-apache/kafka:4.4.0}
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # A client goes on to the address that its listener advertises, so the host needs a listener of its own.
      KAFKA_LISTENERS: SERVICES://:19092,HOST://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: SERVICES://kafka:19092,HOST://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: SERVICES:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: SERVICES
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    ports: ["127.0.0.1:${KAFKA_PORT:-9092}:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:19092"]
      interval: 15s
      timeout: 15s
      start_period: 60s
    stop_grace_period: 30s
    restart: unless-stopped

  minio:
    # MinIO's own images are withdrawn. This is a community fork with the same command and variables.
    image: ${MINIO_IMAGE:-pgsty/silo:RELEASE.2026-11-12T00-00-00Z}
    command: [server, /data]
    environment:
      MINIO_ROOT_USER: ${CASTLIST_S3_ACCESS_KEY:?run make up, which generates it}
      MINIO_ROOT_PASSWORD: ${CASTLIST_S3_SECRET_KEY:?run make up, which generates it}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    ports: ["127.0.0.1:${MINIO_PORT:-9000}:9000"]
    volumes: ["minio:/data"]
    healthcheck:
      test: [CMD, mc, ready, local]
      interval: 15s
      timeout: 10s
      start_period: 30s
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  kafka:
  minio:
