# The image of any one service, from what `./caravan build` packaged. From the repository's root:
#
#   docker build -f infra/Dockerfile --build-arg SERVICE=job-api -t caravan/job-api .
#
# BASE needs `java`, version 25 or newer, with bash and openssl. For node-agent it also needs apt, or the tools below.
ARG BASE=eclipse-temurin:25-jre-noble
FROM ${BASE}

ARG SERVICE
RUN if [ "$SERVICE" = node-agent ] && ! { command -v ssh && command -v git && command -v iptables-restore && test -d /usr/lib/cni; }; then \
      apt-get update && \
      DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        containernetworking-plugins git iproute2 iptables openssh-client perl util-linux && \
      rm -rf /var/lib/apt/lists; \
    fi

WORKDIR /opt/caravan
COPY services/${SERVICE}/target/quarkus-app app
COPY infra/jvm/${SERVICE}.options service.options
COPY infra/image/ready infra/jvm/common.options ./
# COPY keeps the checkout's modes, which a strict umask leaves unreadable to the user below.
RUN find . ! -perm -o+r -exec chmod a+rX {} +

ENV LC_ALL=C.UTF-8 MALLOC_ARENA_MAX=2 QUARKUS_LOG_CONSOLE_JSON_ENABLED=true
USER 65534:65534
ENTRYPOINT ["java", "@common.options", "@service.options", "-jar", "app/quarkus-run.jar"]
