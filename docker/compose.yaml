# For a trial: three nodes on one PostgreSQL, with a warehouse on MinIO, behind a load balancer at
# http://localhost:19120.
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

  minio:
    image: quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z
    # A folder is a bucket.
    entrypoint: [sh, -c, mkdir -p /data/lake && exec minio server /data]
    environment:
      MINIO_ROOT_USER: refcache
      # MinIO wants eight characters or more.
      MINIO_ROOT_PASSWORD: &storage-password ${MINIO_PASSWORD:-storage-${POSTGRES_PASSWORD}}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes:
      - warehouse:/data
    ports:
      # Clients read and write the tables' files themselves.
      - 127.0.0.1:9100:9000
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
      NESSIE_CATALOG_WAREHOUSES_LAKE_LOCATION: s3://lake/tables
      NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_ENDPOINT: http://minio:9000
      NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_EXTERNAL_ENDPOINT: http://localhost:9100
      NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_REGION: us-east-1
      NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_PATH_STYLE_ACCESS: "true"
      NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_ACCESS_KEY_NAME: refcache
      NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_ACCESS_KEY_SECRET: *storage-password
      NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_CLIENT_IAM_ENABLED: "true"
      # MinIO takes any role.
      NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_CLIENT_IAM_ASSUME_ROLE: arn:aws:iam::123456789012:role/lake
    depends_on:
      postgres:
        condition: service_healthy
      minio:
        condition: service_started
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
  warehouse:
