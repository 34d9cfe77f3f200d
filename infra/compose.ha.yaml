# Two job-apis behind one address, and a scheduler that stands by:
#
#   infra/up ha
services:
  balancer:
    image: ${CARAVAN_HAPROXY_IMAGE:-haproxy:3.2}
    network_mode: host
    restart: unless-stopped
    command: [haproxy, -f, /etc/caravan/haproxy.cfg]
    environment:
      CARAVAN_ADDRESS: ${CARAVAN_ADDRESS:-127.0.0.1}
    volumes: ["./haproxy.cfg:/etc/caravan/haproxy.cfg:ro"]

  job-api:
    environment: { QUARKUS_HTTP_HOST: 127.0.0.1, QUARKUS_HTTP_PORT: 4656 }

  job-api-2:
    extends: { file: compose.services.yaml, service: job-api }
    environment: { QUARKUS_HTTP_HOST: 127.0.0.1, QUARKUS_HTTP_PORT: 4666 }
    volumes: ["job-api-secrets:/secrets:ro"]
    depends_on:
      postgres: { condition: service_healthy }

  scheduler-2:
    extends: { file: compose.services.yaml, service: scheduler }
    environment: { QUARKUS_HTTP_PORT: 4667 }
    volumes: ["scheduler-secrets:/secrets:ro"]
    depends_on:
      consul-rights: { condition: service_completed_successfully }
