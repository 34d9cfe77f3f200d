# What the other compose files extend. It does not run by itself.
#
# Tasks run on the host, and Consul checks them there, so the services and Consul share the host's network.

x-settings: &settings
  QUARKUS_CONFIG_LOCATIONS: /secrets/caravan.properties

x-service: &service
  network_mode: host
  restart: unless-stopped
  healthcheck: { test: [CMD, ./ready], interval: 5s, timeout: 10s, retries: 3, start_period: 5m }

x-unprivileged: &unprivileged
  <<: *service
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-build: &build
  context: ..
  dockerfile: infra/Dockerfile

x-base: &base ${CARAVAN_BASE_IMAGE:-eclipse-temurin:25-jre-noble}

services:
  job-api:
    <<: *unprivileged
    build: { <<: *build, args: { SERVICE: job-api, BASE: *base } }
    environment: { <<: *settings, QUARKUS_HTTP_HOST: "${CARAVAN_ADDRESS:-127.0.0.1}", QUARKUS_HTTP_PORT: 4646 }

  scheduler:
    <<: *unprivileged
    build: { <<: *build, args: { SERVICE: scheduler, BASE: *base } }
    environment: { <<: *settings, QUARKUS_HTTP_PORT: 4647 }

  consul-sync:
    <<: *unprivileged
    build: { <<: *build, args: { SERVICE: consul-sync, BASE: *base } }
    environment: { <<: *settings, QUARKUS_HTTP_PORT: 4649 }

  node-agent:
    <<: *service
    build: { <<: *build, args: { SERVICE: node-agent, BASE: "${CARAVAN_AGENT_BASE_IMAGE:-${CARAVAN_BASE_IMAGE:-eclipse-temurin:25-jre-noble}}" } }
    user: root
    # It makes namespaces, mounts, cgroups and networks for tasks, which outlive this container.
    pid: host
    cgroup: host
    cap_add: [SYS_ADMIN, NET_ADMIN, SYS_PTRACE, DAC_READ_SEARCH]
    security_opt: ["apparmor:unconfined", "seccomp:unconfined", "systempaths=unconfined"]
    environment:
      <<: *settings
      QUARKUS_HTTP_PORT: 4648
      CARAVAN_NODE_DATA_DIR: ${CARAVAN_NODE_DATA_DIR:-/var/lib/caravan}
      CARAVAN_NODE_DOCKER_ENDPOINT: unix:///docker.sock
      CARAVAN_NODE_CONSUL_URL: http://127.0.0.1:8500
    volumes:
      # The engine mounts task folders into containers by the host's path, so both sides must see the same there.
      - ${CARAVAN_NODE_DATA_DIR:-/var/lib/caravan}:${CARAVAN_NODE_DATA_DIR:-/var/lib/caravan}:rshared
      # For the network namespaces. Their own folder may not exist yet.
      - /run:/run:rshared
      - /sys/fs/cgroup:/sys/fs/cgroup
      - ${CARAVAN_DOCKER_SOCKET:-/var/run/docker.sock}:/docker.sock
      - ${CARAVAN_KNOWN_HOSTS:-/dev/null}:/etc/ssh/ssh_known_hosts:ro

  consul:
    image: ${CARAVAN_CONSUL_IMAGE:-hashicorp/consul:1.21}
    network_mode: host
    restart: unless-stopped
    entrypoint: [sh, /secrets/start-consul]
    user: consul
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    healthcheck: { test: [CMD-SHELL, "test -f /consul/data/acls-are-on && consul catalog nodes"], interval: 5s, start_period: 5m }
