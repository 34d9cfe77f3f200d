# A whole Caravan on one Linux machine, with TLS, ACLs and generated secrets. docs/deploying.md explains it.
#
#   infra/up
#
# It listens on loopback, or on CARAVAN_ADDRESS, which further machines need.
name: caravan

x-after-secrets: &after-secrets
  secrets: { condition: service_completed_successfully }

# The scheduler waits with the agent, or it would count the agent's wait as silence.
x-after-rights: &after-rights
  consul-rights: { condition: service_completed_successfully }

x-setup: &setup
  build:
    context: ..
    dockerfile: infra/setup.Dockerfile
    args: { BASE: "${CARAVAN_BASE_IMAGE:-eclipse-temurin:25-jre-noble}" }
  network_mode: host

services:
  secrets:
    <<: *setup
    entrypoint: [./secrets]
    environment:
      CARAVAN_ADDRESS: ${CARAVAN_ADDRESS:-127.0.0.1}
    volumes:
      - authority:/secrets/authority
      - job-api-secrets:/secrets/job-api
      - scheduler-secrets:/secrets/scheduler
      - consul-sync-secrets:/secrets/consul-sync
      - node-secrets:/secrets/node
      - kafka-secrets:/secrets/kafka
      - consul-secrets:/secrets/consul
      - postgres-secrets:/secrets/postgres

  postgres:
    image: ${CARAVAN_POSTGRES_IMAGE:-postgres:17}
    restart: unless-stopped
    ports: ["127.0.0.1:5432:5432"]
    environment:
      POSTGRES_USER: caravan
      POSTGRES_PASSWORD_FILE: /secrets/password
    volumes: ["postgres:/var/lib/postgresql/data", "postgres-secrets:/secrets:ro"]
    # Over TCP: the image's first start runs a temporary server on the socket alone.
    healthcheck: { test: [CMD, pg_isready, --host=127.0.0.1, --username=caravan], interval: 5s, start_period: 5m }
    depends_on: *after-secrets

  kafka:
    image: ${CARAVAN_KAFKA_IMAGE:-apache/kafka:4.1.1}
    restart: unless-stopped
    ports: ["${CARAVAN_ADDRESS:-127.0.0.1}:9092:9092"]
    environment:
      KAFKA_HEAP_OPTS: -Xms64m -Xmx512m
    command: [bash, /secrets/start-kafka]
    volumes: ["kafka:/var/lib/kafka/data", "kafka-secrets:/secrets:ro"]
    # At the container's own address: while the rights are granted, the broker listens on loopback alone.
    healthcheck: { test: [CMD, bash, -c, ": </dev/tcp/$$HOSTNAME/9092"], interval: 5s, start_period: 5m }
    depends_on: *after-secrets

  consul:
    extends: { file: compose.services.yaml, service: consul }
    command: [server]
    volumes: ["consul:/consul/data", "consul-secrets:/secrets:ro"]
    depends_on: *after-secrets

  consul-rights:
    <<: *setup
    entrypoint: [./consul-rights]
    volumes: ["authority:/secrets/authority"]
    depends_on:
      consul: { condition: service_healthy }
      # Consul fetches job-api's public keys when it is told to trust them.
      job-api: { condition: service_healthy }

  job-api:
    extends: { file: compose.services.yaml, service: job-api }
    volumes: ["job-api-secrets:/secrets:ro"]
    depends_on:
      postgres: { condition: service_healthy }

  scheduler:
    extends: { file: compose.services.yaml, service: scheduler }
    volumes: ["scheduler-secrets:/secrets:ro"]
    depends_on: *after-rights

  consul-sync:
    extends: { file: compose.services.yaml, service: consul-sync }
    volumes: ["consul-sync-secrets:/secrets:ro"]
    depends_on: *after-rights

  node-agent:
    extends: { file: compose.services.yaml, service: node-agent }
    environment:
      CARAVAN_NODE_NETWORK_INTERFACE:
    volumes: ["node-secrets:/secrets:ro"]
    depends_on: *after-rights

volumes:
  postgres:
  kafka:
  consul:
  authority:
  job-api-secrets:
  scheduler-secrets:
  consul-sync-secrets:
  node-secrets:
  kafka-secrets:
  consul-secrets:
  postgres-secrets:
