# NOT FOR PRODUCTION. A trial that brings its own PostgreSQL and MinIO: one pod each, with no backup
# and no TLS. `helm uninstall` deletes all its data. A namespace has room for one trial.
#
#   helm -n trial install cat helm/refcache --create-namespace --wait \
#     -f helm/refcache/values-trial.yaml --set image.repository=registry.example.com/refcache

trial:
  enabled: true

resources:
  requests: {cpu: 100m}
  limits: {memory: 768Mi}

authentication:
  enabled: true

jdbc:
  jdbcUrl: jdbc:postgresql://refcache-trial-postgres:5432/refcache
  secret: {name: refcache-trial}

catalog:
  iceberg:
    warehouses: [{name: lake, location: "s3://lake/tables"}]
  storage:
    s3:
      defaultOptions:
        endpoint: http://refcache-trial-minio:9000
        # For clients on your machine, through `kubectl port-forward`.
        # For clients in the cluster, write http://refcache-trial-minio.NAMESPACE:9000.
        externalEndpoint: http://localhost:9100
        region: us-east-1
        pathStyleAccess: true
        accessKeySecret: {name: refcache-trial, awsAccessKeyId: username, awsSecretAccessKey: storage-password}
        # MinIO takes any role.
        clientIam: {enabled: true, roleArn: "arn:aws:iam::123456789012:role/lake"}
