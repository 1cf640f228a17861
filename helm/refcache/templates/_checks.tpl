{{/* Mistakes that span several values, or that a schema's message would not explain. */}}
{{- define "refcache.check" -}}
{{- $values := .Values -}}
{{- $problems := list -}}
{{- range $problem, $found := dict
  "jdbc.jdbcUrl is required, for example jdbc:postgresql://postgres:5432/refcache"
    (empty $values.jdbc.jdbcUrl)
  "jdbc.jdbcUrl holds a password, which would be readable in a ConfigMap: put it in the Secret jdbc.secret.name"
    (regexMatch "[?&](ssl)?password=[^$]" (toString $values.jdbc.jdbcUrl))
  "redis.hosts holds a password, which would be readable in a ConfigMap: put it in the Secret redis.secret.name"
    (regexMatch "://[^/@,]*:[^/@,]+@|[?&]password=" (join "," $values.redis.hosts))
  "authentication.enabled needs authentication.oidcAuthServerUrl"
    (and $values.authentication.enabled (empty $values.authentication.oidcAuthServerUrl))
  "authorization.enabled needs authorization.rules"
    (and $values.authorization.enabled (empty $values.authorization.rules) (not (contains "rules" (toJson $values.advancedConfig))))
  "tracing.enabled needs tracing.endpoint"
    (and $values.tracing.enabled (empty $values.tracing.endpoint))
  "tracing.endpoint names port 4317, which is OTLP over gRPC: use the collector's HTTP port, usually 4318"
    (regexMatch ":4317/?$" (toString $values.tracing.endpoint))
  "ingress.enabled needs ingress.hosts"
    (and $values.ingress.enabled (empty $values.ingress.hosts))
  "service.portNumber and managementService.portNumber must differ, or the management port would be public"
    (eq (int $values.service.portNumber) (int $values.managementService.portNumber))
  "service.portName and managementService.portName must differ"
    (eq (include "refcache.publicPortName" .) (include "refcache.managementPortName" .))
  "shutdown.gracePeriodSeconds must exceed shutdown.delaySeconds by 5 or more, or a node is killed before it gives up its lease"
    (lt (sub $values.shutdown.gracePeriodSeconds $values.shutdown.delaySeconds) 5)
  "autoscaling.minReplicas exceeds autoscaling.maxReplicas"
    (and $values.autoscaling.enabled (gt (int $values.autoscaling.minReplicas) (int $values.autoscaling.maxReplicas)))
  "prometheusRule.enabled needs serviceMonitor.enabled: the rules select the labels that it attaches"
    (and $values.prometheusRule.enabled (not $values.serviceMonitor.enabled))
-}}
{{- if $found }}{{ $problems = append $problems $problem }}{{ end -}}
{{- end -}}
{{- range $name, $duration := dict "cache.referenceTtl" $values.cache.referenceTtl "cache.referenceNegativeTtl" $values.cache.referenceNegativeTtl "cleanup.grace" $values.cleanup.grace -}}
{{- if and $duration (not (regexMatch "(?i)^(0|P[0-9]+D|P([0-9]+D)?T([0-9.]+[HMS])+|[0-9]+(?-i:ms|s|m|h|d))$" (toString $duration | trim))) -}}
{{- $problems = append $problems (printf "%s is %v, but must be a duration with its unit, such as PT15M, 15m or 7d" $name $duration) -}}
{{- end -}}
{{- end -}}
{{- range $label, $_ := include "refcache.labels" (list . "server") | fromYaml -}}
{{- if hasKey $values.podLabels $label }}{{ $problems = append $problems (printf "podLabels: the chart sets %s itself" $label) }}{{ end -}}
{{- end -}}
{{- if $problems }}{{ fail (printf "\n- %s" (join "\n- " $problems)) }}{{ end -}}
{{- end -}}
