# What the lab changes in any commit's compose file.
services:
  # There is no Envoy here.
  node-agent:
    environment: { CARAVAN_MESH_PROXY: builtin }
  # On two busy cores, an agent can take longer than the default to start.
  scheduler:
    environment: { CARAVAN_SCHEDULER_HEARTBEAT_GRACE: 75s }
