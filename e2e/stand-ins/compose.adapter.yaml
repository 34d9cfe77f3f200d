# What the lab changes in this commit's compose file: its Consul has no JWT auth method, so an adapter stands in for one.
services:
  consul-rights:
    environment: { CONSUL_HTTP_ADDR: "http://127.0.0.1:18500" }
