# The namespace whose Refcache resources this operator runs, and the only one in which it has rights.
# Empty means all.
watchNamespace: ""

# One leads. While none runs, nodes go on serving, but no new pod becomes ready.
replicaCount: 2

image:
  # A packaged chart names the registry of its release. Else build and push your own (docs/operate/operator.md).
  repository: refcache-operator
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# For /metrics, /health/live and /health/ready.
port: 8080

resources:
  requests:
    cpu: 100m
    memory: 768Mi
  limits:
    memory: 768Mi

nodeSelector: {}
tolerations: []
priorityClassName: ""
podAnnotations: {}

# On OpenShift, which assigns ids itself, set runAsUser to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  seccompProfile:
    type: RuntimeDefault
