# A further machine: its agent, its Consul agent, and the consul-sync between them. docs/deploying.md explains it.
#
#   CARAVAN_ADDRESS=10.0.0.6 infra/up node
#
# CARAVAN_JOIN_DIR holds what `secrets join 10.0.0.6` printed on the first machine.
name: caravan-node

x-secrets: &secrets ${CARAVAN_JOIN_DIR:-/etc/caravan/private/join}:/secrets:ro

services:
  consul:
    extends: { file: compose.services.yaml, service: consul }
    command: [client]
    volumes: ["consul:/consul/data", *secrets]

  node-agent:
    extends: { file: compose.services.yaml, service: node-agent }
    environment:
      QUARKUS_HTTP_HOST: ${CARAVAN_ADDRESS:?set it to the address of this machine}
      CARAVAN_NODE_NETWORK_INTERFACE:
    volumes: [*secrets]

  consul-sync:
    extends: { file: compose.services.yaml, service: consul-sync }
    # It acts for this node alone, with the token that the agent was given. Only root can read that.
    user: root
    environment:
      QUARKUS_CONFIG_LOCATIONS: /secrets/consul-sync.properties
    entrypoint:
      - bash
      - -ec
      - |
        until [[ -s /data/node/token ]]; do sleep 1; done
        export CARAVAN_TOKEN=$$(</data/node/token)
        export CARAVAN_CONSUL_NODES=$$(cut -d: -f2 /data/node/token)
        exec java @common.options @service.options -jar app/quarkus-run.jar
    volumes: ["${CARAVAN_NODE_DATA_DIR:-/var/lib/caravan}:/data:ro", *secrets]

volumes:
  consul:
