# Values of Nessie's chart that this one cannot honour. Each may be empty, or what it "accepts".
# Otherwise the chart stops with what to do "instead".
versionStoreType:
  accepts: [JDBC, JDBC2]
  instead: remove it, and name a PostgreSQL database in jdbc.jdbcUrl
postgres:
  instead: rename it to jdbc
logLevel:
  instead: use log.level
log.console.enabled:
  accepts: [true]
  instead: "use log.level: \"OFF\""
log.file.enabled:
  accepts: [false]
  instead: set quarkus.log.file.* in advancedConfig, with a volume in extraVolumes and extraVolumeMounts
log.sentry.enabled:
  accepts: [false]
  instead: remove it, and collect the logs with log.console.json
tracing.sample:
  accepts: [all, 1.0d, "1.0", 1]
  instead: use tracing.sampleRatio, a number from 0 to 1
tracing.attributes:
  instead: remove it, and add the attributes in the collector
metrics.enabled:
  accepts: [true]
  instead: "remove it; metrics are always on, and serviceMonitor.enabled: false stops their collection"
metrics.tags:
  instead: add the labels with serviceMonitor.metricRelabelings
extraServices:
  instead: "remove it, and make a Service of your own that selects app.kubernetes.io/component: server"
deploymentStrategy:
  accepts: [{type: RollingUpdate}]
  instead: remove it; pods are replaced one at a time, each after its successor is ready
autoscaling.targetMemoryUtilizationPercentage:
  accepts: [0]
  instead: use autoscaling.targetCPUUtilizationPercentage, since the cache fills its memory under any load
podDisruptionBudget.minAvailable:
  instead: use podDisruptionBudget.maxUnavailable
podDisruptionBudget.annotations:
  instead: "remove it, or make your own budget with podDisruptionBudget.enabled: false"
gateway.enabled:
  accepts: [false]
  instead: use ingress, or make a Gateway of your own
httproute.enabled:
  accepts: [false]
  instead: use ingress, or make an HTTPRoute of your own to the Service
gc.enabled:
  accepts: [false]
  instead: remove it; fileGc deletes table files, and cleanup old catalog history
