{{/* The service's application.properties. */}}
{{- define "refcache.properties" -}}
{{- $settings := dict -}}
{{- include "refcache.settings" (list . $settings) -}}
{{- range $name, $value := $settings -}}
{{ regexReplaceAll "[ :=]" (include "refcache.escape" $name) "\\$0" }}={{ include "refcache.escape" $value }}
{{ end -}}
{{- end -}}

{{/* Takes the root context, and a dict to fill with all settings. */}}
{{- define "refcache.settings" -}}
{{- $all := last . -}}
{{- with first . -}}
{{- $values := .Values -}}
{{- $persist := "nessie.version.store.persist." -}}
{{- $tls := "/opt/refcache/tls" -}}

{{- $settings := dict
  "quarkus.datasource.jdbc.url" $values.jdbc.jdbcUrl
  "quarkus.log.level" $values.log.level
  "quarkus.log.console.level" $values.log.console.threshold
  "quarkus.log.console.format" $values.log.console.format
  "refcache.cache.enabled" $values.cache.enabled
  "quarkus.shutdown.delay" (printf "PT%sS" (include "refcache.shutdownDelay" .))
  "nessie.server.authentication.enabled" $values.authentication.enabled
  (print $persist "cache-invalidations.service-names") (include "refcache.managementHost" .)
  (print $persist "reference-cache-ttl") $values.cache.referenceTtl
  (print $persist "reference-cache-negative-ttl") $values.cache.referenceNegativeTtl
  (print $persist "cache-capacity-mb") $values.cache.capacityMb
-}}

{{- include "refcache.catalog" (dict "catalog" $values.catalog "settings" $settings "variables" dict) -}}
{{- if $values.redis.hosts -}}
  {{- $_ := set $settings "quarkus.redis.hosts" (join "," $values.redis.hosts) -}}
  {{- $_ = set $settings "quarkus.redis.client-type" $values.redis.clientType -}}
  {{- $_ = set $settings "quarkus.redis.master-name" $values.redis.masterName -}}
{{- end -}}
{{- if $values.authentication.enabled -}}
  {{- $_ := set $settings "quarkus.oidc.auth-server-url" $values.authentication.oidcAuthServerUrl -}}
  {{- $_ = set $settings "quarkus.oidc.client-id" $values.authentication.oidcClientId -}}
  {{- $_ = set $settings "quarkus.oidc.token.issuer" $values.authentication.issuer -}}
  {{- $_ = set $settings "quarkus.oidc.token.audience" $values.authentication.audience -}}
{{- end -}}
{{- if $values.authorization.enabled -}}
  {{- $_ := set $settings "nessie.server.authorization.enabled" true -}}
  {{- range $id, $rule := $values.authorization.rules -}}
    {{- $_ = set $settings (print "nessie.server.authorization.rules." $id) $rule -}}
  {{- end -}}
{{- end -}}
{{- if $values.tls.public.secretName -}}
  {{- $_ := set $settings "quarkus.http.ssl.certificate.files" (print $tls "/public/tls.crt") -}}
  {{- $_ = set $settings "quarkus.http.ssl.certificate.key-files" (print $tls "/public/tls.key") -}}
{{- end -}}
{{- if $values.tls.management.secretName -}}
  {{- $_ := set $settings "quarkus.management.ssl.certificate.files" (print $tls "/management/tls.crt") -}}
  {{- $_ = set $settings "quarkus.management.ssl.certificate.key-files" (print $tls "/management/tls.key") -}}
  {{- $_ = set $settings "refcache.peers.tls.trusted-certificates" (print $tls "/management/ca.crt") -}}
  {{- $_ = set $settings "refcache.peers.tls.server-name" (include "refcache.managementServerName" .) -}}
{{- end -}}
{{- if $values.log.console.json -}}
  {{- $_ := set $settings "quarkus.log.console.json.enabled" true -}}
{{- end -}}
{{- range $category, $level := $values.log.categories -}}
  {{- $_ := set $settings (printf "quarkus.log.category.%q.level" $category) $level -}}
{{- end -}}
{{- if $values.tracing.enabled -}}
  {{- $_ := set $settings "refcache.traces.endpoint" $values.tracing.endpoint -}}
  {{- $_ = set $settings "refcache.traces.sample-ratio" $values.tracing.sampleRatio -}}
{{- end -}}

{{- /* An empty value means "not set", which 0 and false do not. */ -}}
{{- range $name, $value := $settings -}}
  {{- if or (kindIs "invalid" $value) (eq (toString $value) "") }}{{ $_ := unset $settings $name }}{{ end -}}
{{- end -}}

{{- include "refcache.flatten" (list $settings "" $values.advancedConfig) -}}
{{- range $name, $value := include "refcache.fixedSettings" . | fromYaml }}{{ $_ := set $settings $name $value }}{{ end -}}
{{- range $name, $value := $settings }}{{ $_ := set $all $name $value }}{{ end -}}
{{- end -}}
{{- end -}}

{{/* A cloud's load balancer can go on sending requests for tens of seconds. Stopping takes up to 15. */}}
{{- define "refcache.shutdownDelay" -}}
{{- $shutdown := .Values.shutdown -}}
{{- if not (kindIs "invalid" $shutdown.delaySeconds) -}}
{{- int $shutdown.delaySeconds -}}
{{- else if or .Values.ingress.enabled (eq .Values.service.type "LoadBalancer") -}}
{{- sub $shutdown.gracePeriodSeconds 15 | min 25 | max 5 -}}
{{- else -}}
5
{{- end -}}
{{- end -}}

{{/* Probes, Services and the NetworkPolicy rely on these. A JVM bound to 0.0.0.0 takes IPv6 too. */}}
{{- define "refcache.fixedSettings" -}}
refcache.embedded.enabled: false
quarkus.http.host: 0.0.0.0
quarkus.management.host: 0.0.0.0
quarkus.management.port: {{ .Values.managementService.portNumber }}
{{- if .Values.tls.public.secretName }}
quarkus.http.ssl-port: {{ .Values.service.portNumber }}
quarkus.http.insecure-requests: disabled
{{- else }}
quarkus.http.port: {{ .Values.service.portNumber }}
{{- end }}
{{- end -}}

{{/* Takes a dict to fill, a prefix and nested settings. A list becomes its items, separated by commas. */}}
{{- define "refcache.flatten" -}}
{{- $flat := first . -}}
{{- $prefix := index . 1 -}}
{{- range $key, $value := last . -}}
  {{- $name := print $prefix $key -}}
  {{- if kindIs "map" $value -}}
    {{- include "refcache.flatten" (list $flat (print $name ".") $value) -}}
  {{- else if kindIs "slice" $value -}}
    {{- $_ := set $flat $name (join "," $value) -}}
  {{- else if not (kindIs "invalid" $value) -}}
    {{- $_ := set $flat $name $value -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/* A scalar in the syntax of a properties file. toJson keeps 33554432 from becoming 3.3554432e+07. */}}
{{- define "refcache.escape" -}}
{{- if kindIs "string" . -}}
{{- trim . | replace "\\" "\\\\" | replace "\n" "\\n" | replace "\r" "\\r" -}}
{{- else -}}
{{- toJson . -}}
{{- end -}}
{{- end -}}
