# From the top of the repository:
#   ./mvnw -f operator clean package
#   docker build -f operator/Dockerfile -t refcache-operator:0.3.0 .
ARG BASE=docker.io/library/eclipse-temurin:17-jre

# Helm renders the service's chart, so the operator makes exactly what the chart makes.
# This stage runs on the building machine, so another architecture needs no emulator.
FROM --platform=$BUILDPLATFORM ${BASE} AS helm
# No default, which would win over the platform that is being built.
ARG TARGETARCH
ARG HELM_MIRROR=https://get.helm.sh
# From the notes of Helm's release.
ARG HELM_SHA256_amd64=97dbeb971be4ac4b27e3839976d9564c0fb35c6f3b1da89dd1e292d236af4096
ARG HELM_SHA256_arm64=1f8de130dfbd04de64978e7b852a7a547be1404956a366608276d2520b678670
ADD ${HELM_MIRROR}/helm-v4.2.0-linux-${TARGETARCH}.tar.gz /helm.tar.gz
RUN echo "$(printenv HELM_SHA256_${TARGETARCH})  /helm.tar.gz" | sha256sum --check --strict \
 && tar -xzf /helm.tar.gz -C / --no-same-owner --strip-components=1 linux-${TARGETARCH}/helm

FROM ${BASE}

LABEL org.opencontainers.image.title="Refcache operator" \
      org.opencontainers.image.licenses="Apache-2.0"

WORKDIR /opt/refcache-operator

COPY --from=helm /helm ./
COPY operator/target/lib/ lib/
# A release passes a copy that names its registry.
ARG CHART=helm/refcache
COPY ${CHART}/ chart/
COPY operator/target/refcache-operator.jar LICENSE ./

USER 10001:10001
EXPOSE 8080

ENTRYPOINT ["java", "-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:+ExitOnOutOfMemoryError", \
            "-jar", "refcache-operator.jar"]
