# From the top of the repository:
#   ./mvnw -f operator clean package
#   docker build -f operator/Dockerfile -t refcache-operator:0.3.0 .
ARG BASE=docker.io/library/eclipse-temurin:17-jre

# Helm renders the service's chart, so the operator makes exactly what the chart makes.
FROM ${BASE} AS helm
ARG TARGETARCH=amd64
ADD https://get.helm.sh/helm-v4.2.0-linux-${TARGETARCH}.tar.gz /helm.tar.gz
RUN tar -xzf /helm.tar.gz -C / --strip-components=1 linux-${TARGETARCH}/helm

FROM ${BASE}

LABEL org.opencontainers.image.title="Refcache operator" \
      org.opencontainers.image.licenses="Apache-2.0"

WORKDIR /opt/refcache-operator

COPY --from=helm /helm ./
COPY operator/target/lib/ lib/
COPY helm/refcache/ chart/
COPY operator/target/refcache-operator.jar LICENSE ./

USER 10001:10001
EXPOSE 8080

ENTRYPOINT ["java", "-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:+ExitOnOutOfMemoryError", \
            "-jar", "refcache-operator.jar"]
