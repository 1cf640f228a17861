# From the top of the repository (postgres.scope leaves out the embedded database):
#   ./mvnw -DskipTests -Dpostgres.scope=test clean package
#   docker build -f docker/Dockerfile -t refcache:0.3.0 .
ARG BASE=docker.io/library/eclipse-temurin:17-jre
FROM ${BASE}

LABEL org.opencontainers.image.title="Refcache" \
      org.opencontainers.image.licenses="Apache-2.0"

WORKDIR /opt/refcache

# The libraries come first because they change least.
COPY target/quarkus-app/lib/ lib/
COPY target/quarkus-app/quarkus-run.jar LICENSE ./
COPY target/quarkus-app/quarkus/ quarkus/
COPY target/quarkus-app/app/ app/
COPY src/main/dist/archive-classes ./
RUN ./archive-classes

# A JVM bound to 0.0.0.0 takes IPv6 connections too, whereas :: fails on a host without IPv6.
# So a node starts only with NESSIE_SERVER_AUTHENTICATION_ENABLED set, to true or false.
ENV QUARKUS_HTTP_HOST=0.0.0.0
ENV QUARKUS_MANAGEMENT_HOST=0.0.0.0
ENV REFCACHE_EMBEDDED_ENABLED=false

USER 10001:10001
EXPOSE 19120 9000

# G1, because in a small container the JVM would choose a collector whose pauses can outlast a lease.
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=70", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError", \
            "-XX:SharedArchiveFile=classes.jsa", "-Xlog:cds*=off", "-jar", "quarkus-run.jar"]
