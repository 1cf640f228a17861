{{/* Mistakes that span several values, or that a schema's message would not explain. */}}
{{- define "refcache.check" -}}
{{- $values := .Values -}}
{{- $problems := list -}}
{{- $zero := "(?i)^\\s*(PT?)?0[0.a-z\\s]*$" -}}
{{- $negativeTtl := $values.cache.referenceNegativeTtl -}}
{{- $hasAudience := regexMatch "(?i)quarkus.oidc.token.audience" (print (include "refcache.properties" .) (toJson $values.extraEnv)) -}}
{{- range $problem, $found := dict
  "jdbc.jdbcUrl is required, for example jdbc:postgresql://postgres:5432/refcache"
    (empty $values.jdbc.jdbcUrl)
  "jdbc.jdbcUrl must name a PostgreSQL database, as jdbc:postgresql://postgres:5432/refcache does"
    (not (regexMatch "^(jdbc:postgresql:.+)?$" (toString $values.jdbc.jdbcUrl)))
  "redis.hosts has a host name with _, which cannot be used: give the server another name"
    (regexMatch "://([^/?,]*@)?[^/?@,]*_[^/?@,]*([/?,]|$)" (join "," $values.redis.hosts))
  "authentication.enabled is required: write true, or false to let in whoever reaches the Service"
    (not (kindIs "bool" $values.authentication.enabled))
  "authentication.oidcAuthServerUrl needs authentication.audience, or tokens for the issuer's other services would pass: write the audience, such as refcache, or any"
    (and $values.authentication.enabled $values.authentication.oidcAuthServerUrl (not $hasAudience))
  "the values for an issuer need authentication.oidcAuthServerUrl; for sign-in with keys alone, leave them out"
    (and $values.authentication.enabled (empty $values.authentication.oidcAuthServerUrl) (or $hasAudience $values.authentication.issuer $values.authentication.oidcClientId))
  "authorization.enabled needs authorization.rules, or sign-in for grants"
    (and $values.authorization.enabled (not $values.authentication.enabled) (empty $values.authorization.rules) (not (contains "rules" (toJson $values.advancedConfig))))
  "authorization.rules would not be applied, and everyone could do everything: set authorization.enabled"
    (and (not (empty $values.authorization.rules)) (not $values.authorization.enabled))
  "several redis.hosts need redis.clientType replication, sentinel or cluster"
    (and (contains "," (join "," $values.redis.hosts)) (eq (toString $values.redis.clientType) "standalone"))
  "cache.referenceNegativeTtl cannot apply while cache.referenceTtl is 0"
    (and (regexMatch $zero (toString $values.cache.referenceTtl)) $negativeTtl (not (regexMatch $zero (toString $negativeTtl))))
  "tracing.enabled needs tracing.endpoint"
    (and $values.tracing.enabled (empty $values.tracing.endpoint))
  "tracing.endpoint names port 4317, which is OTLP over gRPC: use the collector's HTTP port, usually 4318"
    (and $values.tracing.enabled (regexMatch ":4317/?$" (toString $values.tracing.endpoint)))
  "backup.enabled needs backup.claimName, an existing PersistentVolumeClaim"
    (and ($values.backup).enabled (empty ($values.backup).claimName))
  "ingress.enabled needs ingress.hosts"
    (and $values.ingress.enabled (empty $values.ingress.hosts))
  "service.portNumber and managementService.portNumber must differ, or the management port would be public"
    (eq (int $values.service.portNumber) (int $values.managementService.portNumber))
  "service.portName and managementService.portName must differ"
    (eq (include "refcache.publicPortName" .) (include "refcache.managementPortName" .))
  "shutdown.gracePeriodSeconds must exceed shutdown.delaySeconds by 5 or more, or a node is killed before it gives up its lease"
    (lt (sub $values.shutdown.gracePeriodSeconds (include "refcache.shutdownDelay" .)) 5)
  "autoscaling.minReplicas exceeds autoscaling.maxReplicas"
    (and $values.autoscaling.enabled (gt (int $values.autoscaling.minReplicas) (int $values.autoscaling.maxReplicas)))
  "prometheusRule.enabled needs serviceMonitor.enabled: the rules select the labels that it attaches"
    (and $values.prometheusRule.enabled (not $values.serviceMonitor.enabled))
-}}
{{- if $found }}{{ $problems = append $problems $problem }}{{ end -}}
{{- end -}}
{{- $mounted := list -}}
{{- range include "refcache.renewableSecrets" $ | fromYaml }}{{ $mounted = append $mounted .name }}{{ end -}}
{{- range $name, $_ := ($values.maintenance).secrets -}}
{{- if not (has $name $mounted) -}}
{{- $problems = append $problems (printf "maintenance.secrets replaces %s, but the servers' database and storage use no such Secret" $name) -}}
{{- end -}}
{{- end -}}
{{- /* What a node takes, but for a bare number and for 15M, which may be meant as days or months. */ -}}
{{- $durations := "^(0|[0-9]+ms|p?[0-9]+d|(p([0-9]+d)?t)?([0-9]+h)?([0-9]+m)?([0-9]+([.,][0-9]{0,9})?s)?)$" -}}
{{- range $name, $duration := dict "cache.referenceTtl" $values.cache.referenceTtl "cache.referenceNegativeTtl" $values.cache.referenceNegativeTtl "maintenance.keep" ($values.maintenance).keep "maintenance.wait" ($values.maintenance).wait "cleanup.grace" $values.cleanup.grace "fileGc.keep" ($values.fileGc).keep "fileGc.wait" ($values.fileGc).wait "expireSnapshots.olderThan" ($values.expireSnapshots).olderThan -}}
{{- $text := toString $duration | nospace -}}
{{- if and $duration (or (not (regexMatch $durations (lower $text))) (regexMatch "^([0-9]+M|.*[tT])?$" $text)) -}}
{{- $problems = append $problems (printf "%s is %v, but must be a duration with its unit, such as 15m, 1h30m, 7d or PT15M" $name $duration) -}}
{{- end -}}
{{- end -}}
{{- range $label, $_ := include "refcache.labels" (list . "server") | fromYaml -}}
{{- if hasKey $values.podLabels $label }}{{ $problems = append $problems (printf "podLabels: the chart sets %s itself" $label) }}{{ end -}}
{{- end -}}
{{- $problems = print (include "refcache.memoryProblems" .) (include "refcache.nessieProblems" .) (include "refcache.settingProblems" .) (include "refcache.secretProblems" .) | splitList "\n" | compact | concat $problems -}}
{{- if $problems }}{{ fail (printf "\n- %s" (join "\n- " $problems)) }}{{ end -}}
{{- end -}}
