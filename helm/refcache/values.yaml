# Only jdbc.jdbcUrl, its Secret, the image and authentication.enabled are needed. The nodes find
# each other and cache with no further setting.

replicaCount: 3

image:
  # A packaged chart names the registry of its release. Else build and push your own (docs/operate/install.md).
  repository: refcache
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

nameOverride: ""
fullnameOverride: ""

jdbc:
  # For example jdbc:postgresql://postgres:5432/refcache
  jdbcUrl: ""
  # An existing Secret, and its keys that hold the user name and the password.
  secret:
    name: datasource-creds
    username: username
    password: password

# An empty value leaves the service's default in force.
cache:
  enabled: true
  # How long a ref stays cached after it was loaded, as 15m, 1h30m or PT15M. 0 caches no refs.
  referenceTtl: ""
  # The same for a ref that does not exist. Defaults to referenceTtl.
  referenceNegativeTtl: ""
  # Defaults to a fraction of the heap.
  capacityMb: ""

# Without a name here, the nodes use the Secret FULLNAME-peer-tokens if it exists, and else share a
# secret through the database.
peerTokens:
  secret:
    name: ""
    # Holds tokens separated by commas: the first is used, all are accepted.
    key: tokens

redis:
  # For example [redis://redis:6379] or, with an ACL user, [redis://user@redis:6379]. Empty means no shared tier.
  hosts: []
  # standalone, replication, sentinel or cluster
  clientType: standalone
  # For sentinel: the name under which the sentinels know the primary.
  masterName: ""
  secret:
    name: ""
    password: password

# The Iceberg REST catalog, under the names of Nessie's chart. See docs/operate/warehouses.md.
catalog:
  iceberg:
    # Not needed with one warehouse.
    defaultWarehouse: ""
    # For example [{name: lake, location: "s3://bucket/path"}]. Each may have configDefaults and configOverrides.
    warehouses: []
    configDefaults: {}
    configOverrides: {}
  # The options are the settings' names in camel case. An entry of a list has a name, and overrides defaultOptions.
  storage:
    s3:
      # For example {region: eu-west-1, accessKeySecret: {name: lake, awsAccessKeyId: id, awsSecretAccessKey: key}}
      defaultOptions: {}
      buckets: []
    gcs:
      defaultOptions: {}
      buckets: []
    adls:
      defaultOptions: {}
      filesystems: []

authentication:
  # Required. With false, whoever reaches the Service can read, change and delete everything.
  enabled: null
  # An existing Secret whose "key" becomes the first administrator's key (docs/operate/keys.md).
  # With no name and no issuer, the chart makes the Secret FULLNAME-admin.
  firstKey:
    secretName: ""
  # Optional: built-in keys work without an issuer, and beside one.
  oidcAuthServerUrl: ""
  oidcClientId: ""
  # Only for introspection, which is off unless advancedConfig turns it on (docs/operate/security.md).
  oidcClientSecret:
    name: ""
    key: client-secret
  # Empty means the issuer that the provider announces.
  issuer: ""
  # What a token must be meant for, such as refcache. Required with an issuer; "any" takes all of the issuer's.
  audience: ""

authorization:
  # Denies whatever no grant or rule allows. With sign-in and no issuer, that holds anyway.
  enabled: false
  # CEL expressions by name. Each allows what it matches.
  rules: {}
  # Running nodes take changed rules. This replaces the pods as well.
  restartOnChange: false

# Existing Secrets of type kubernetes.io/tls. Naming one turns plain HTTP off on that port.
tls:
  public:
    secretName: ""
  management:
    # Must also hold ca.crt, against which peers and Prometheus check the certificate.
    secretName: ""
    # The DNS name in the certificate. Empty means FULLNAME-mgmt.NAMESPACE.svc.
    serverName: ""

log:
  level: INFO
  console:
    json: false
  # Levels by category, for example {io.refcache.access: DEBUG}
  categories: {}

tracing:
  enabled: false
  # A collector's OTLP/HTTP port, for example http://collector:4318. gRPC is not supported.
  endpoint: ""
  # The share of requests that are traced, unless a client's traceparent header decides.
  sampleRatio: 1

# Any other setting, flat or nested. These win over what the values above produce. They go into a
# ConfigMap, so write a secret as ${NAME}, and give NAME in extraEnv.
advancedConfig: {}
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
extraInitContainers: []

service:
  type: ClusterIP
  # Service meshes read the protocol from a port's name. Empty means http or, with TLS, https.
  portName: ""
  portNumber: 19120
  # sessionAffinity, clusterIP, internalTrafficPolicy, externalTrafficPolicy and trafficDistribution are passed on.
  annotations: {}

# The headless Service for peers, probes and metrics.
managementService:
  # Empty means http-mgmt or, with TLS, https-mgmt, which a mesh is told to pass on as plain TCP.
  portName: ""
  portNumber: 9000
  annotations: {}

ingress:
  enabled: false
  className: ""
  # These win over the chart's own for ingress-nginx: the body limit and, with TLS, the protocol.
  annotations: {}
  pathType: Prefix
  # For example [{host: catalog.example.com, paths: [/]}]. A path may also be {path: /, pathType: Prefix}.
  # The nodes are told these URLs. The controller must strip a prefix such as /catalog.
  hosts: []
  tls: []

# Both lists hold NetworkPolicy peers.
networkPolicy:
  enabled: true
  # Who may use the public port. Empty admits everyone.
  clients: []
  # Who may use the management port besides this release's own pods. Empty admits nobody.
  monitoring:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring

# Before an upgrade or a rollback changes anything, a Job checks the new settings and rules.
check:
  # Turn it off if the pods need a Secret or a volume that the same upgrade makes.
  enabled: true
  podAnnotations: {}

# How long a rollout may wait for one pod before it is reported as halted.
progressDeadlineSeconds: 600

shutdown:
  # How long a stopping node goes on serving, while Services and ingresses take it out.
  # null means 5, or up to 25 behind an Ingress or a LoadBalancer, which can be slow to notice.
  delaySeconds: null
  gracePeriodSeconds: 40

startupProbe:
  periodSeconds: 2
  timeoutSeconds: 2
  failureThreshold: 90
livenessProbe:
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  periodSeconds: 3
  timeoutSeconds: 3
  failureThreshold: 3

# The memory limit must be at least 512Mi, for the jobs too.
# No CPU limit: a throttled node renews its lease late and stops caching.
# A request or limit that you leave alone follows the other, where it would be in its way.
resources:
  requests:
    cpu: 500m
    memory: 1536Mi
  limits:
    memory: 1536Mi

autoscaling:
  enabled: false
  minReplicas: 3
  maxReplicas: 6
  targetCPUUtilizationPercentage: 80

# Only made when there can be more than one replica.
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# null spreads several replicas over zones and machines where it can. A list replaces that.
topologySpreadConstraints: null
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
podAnnotations: {}
podLabels: {}
configMapLabels: {}

serviceAccount:
  create: true
  name: ""
  annotations: {}

# On OpenShift, which assigns ids itself, those that are 10001 are left out.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# These two need the Prometheus operator. Its Prometheus usually selects them by a label.
serviceMonitor:
  enabled: false
  interval: 30s
  metricRelabelings: []
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap for Grafana's dashboard sidecar.
grafanaDashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

# The daily CronJob that expires snapshots, collects files and cleans up. It is left out while
# cleanup, expireSnapshots or fileGc is on, unless you set enabled to true.
maintenance:
  enabled: null
  schedule: "17 2 * * *"
  # How long snapshots, commits and deleted refs stay usable.
  keep: 30d
  # From condemning a file to deleting it. Longer than any job runs.
  wait: 3d
  # Until this is true, it only reports.
  delete: false
  # Also collects the tables that went without a purge. No other catalog may use their files.
  dropped: false
  extraArgs: []
  # Its own identity, which alone needs the right to delete files. Until it deletes, or has a name
  # or an annotation here, it reports as the servers.
  serviceAccount:
    create: true
    name: ""
    annotations: {}
  # Secrets to use in place of the servers', with the same keys: {servers-s3: maintenance-s3}.
  secrets: {}
  # After the servers' extraEnv.
  extraEnv: []
  activeDeadlineSeconds: 21600
  tmpSizeLimit: 16Gi
  podAnnotations: {}
  podLabels: {}
  resources:
    requests:
      cpu: 250m
      memory: 1Gi
    limits:
      memory: 1Gi

# The next three are the steps of maintenance, as CronJobs of their own.
# This one deletes the objects that no ref reaches.
cleanup:
  enabled: false
  schedule: "17 3 * * *"
  # Deleted and reset refs can be restored for this long.
  grace: P7D
  activeDeadlineSeconds: 21600
  # Of /tmp, on the node's disk. Allow 1Gi for each million commits.
  tmpSizeLimit: 16Gi
  podAnnotations: {}
  resources:
    requests:
      cpu: 250m
      memory: 1Gi
    limits:
      memory: 1Gi

# A CronJob that removes old snapshots from the tables of the default branch. It deletes no file.
expireSnapshots:
  enabled: false
  schedule: "17 1 * * *"
  # With neither, each table's own properties decide, and else Iceberg's default of 5 days.
  olderThan: ""
  retainLast: null
  extraArgs: []
  activeDeadlineSeconds: 21600
  tmpSizeLimit: 16Gi
  podAnnotations: {}
  resources:
    requests:
      cpu: 250m
      memory: 1Gi
    limits:
      memory: 1Gi

# A CronJob that finds the table files that nothing needs. Schedule it apart from cleanup.
fileGc:
  enabled: false
  schedule: "17 11 * * *"
  # Commits of this time stay readable.
  keep: 30d
  # From condemning a file to deleting it. Longer than any job runs.
  wait: 3d
  # Until this is true, it only reports.
  delete: false
  # Also collects the tables that went without a purge. No other catalog may use their files.
  dropped: false
  extraArgs: []
  activeDeadlineSeconds: 21600
  tmpSizeLimit: 16Gi
  podAnnotations: {}
  resources:
    requests:
      cpu: 250m
      memory: 1Gi
    limits:
      memory: 1Gi

# A CronJob that exports the catalog to a new file each time.
backup:
  enabled: false
  schedule: "17 0 * * *"
  # How many exports stay on the claim. With null, all do.
  keep: null
  # An existing PersistentVolumeClaim.
  claimName: ""
  activeDeadlineSeconds: 21600
  tmpSizeLimit: 16Gi
  podAnnotations: {}
  resources:
    requests:
      cpu: 250m
      memory: 1Gi
    limits:
      memory: 1Gi

# For `helm test`: any image with sh and curl. CRI-O may refuse a name without its registry.
test:
  image: docker.io/curlimages/curl:8.11.1

# NOT FOR PRODUCTION: the PostgreSQL and MinIO of values-trial.yaml.
trial:
  enabled: false
  images:
    postgres: docker.io/library/postgres:17
    minio: quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z
  # A claim of this size for each, from the default StorageClass. Empty keeps the data only as long as its pod.
  storage: 2Gi
