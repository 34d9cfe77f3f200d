# The image of the two steps that prepare a compose cluster, `secrets` and `consul-rights`.
#
# BASE needs `java`, version 25 or newer, with bash and openssl, and either apt or curl and jq.
ARG BASE=eclipse-temurin:25-jre-noble
FROM ${BASE}

RUN if ! { command -v curl && command -v jq; }; then \
      apt-get update && \
      DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends curl jq && \
      rm -rf /var/lib/apt/lists; \
    fi

WORKDIR /opt/caravan
COPY cli/target/lib cli/lib
COPY cli/target/caravan-cli.jar cli/
COPY infra/image ./
