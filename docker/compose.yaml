# Three nodes on one PostgreSQL, behind a load balancer at http://localhost:19120/api/v2.
#   ./mvnw -DskipTests -Dpostgres.scope=test clean package
#   POSTGRES_PASSWORD=... docker compose -f docker/compose.yaml up --build
name: refcache

services:
  postgres:
    image: docker.io/library/postgres:17
    environment:
      POSTGRES_DB: refcache
      POSTGRES_USER: refcache
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it initialises, the image runs a server that listens on its socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=refcache]
      interval: 2s
      retries: 30
    restart: unless-stopped

  node:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    deploy:
      replicas: 3
      resources:
        limits:
          memory: 1g
    environment:
      # The limit above, which older JDKs can miss from Linux 6.12 on (JDK-8349988).
      JDK_JAVA_OPTIONS: -XX:MaxRAM=1g
      QUARKUS_DATASOURCE_JDBC_URL: jdbc:postgresql://postgres:5432/refcache
      QUARKUS_DATASOURCE_USERNAME: refcache
      QUARKUS_DATASOURCE_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
      # The balancer's port is open on loopback only.
      NESSIE_SERVER_AUTHENTICATION_ENABLED: "false"
      # Docker answers a service's name with the addresses of all its containers.
      NESSIE_VERSION_STORE_PERSIST_CACHE_INVALIDATIONS_SERVICE_NAMES: node
      # Long enough for two failed checks of the load balancer.
      QUARKUS_SHUTDOWN_DELAY: PT3S
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 40s
    restart: unless-stopped

  balancer:
    image: docker.io/library/haproxy:3.2
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports:
      # Loopback only, because sign-in is off.
      - 127.0.0.1:19120:19120
    depends_on: [node]
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

volumes:
  database:
