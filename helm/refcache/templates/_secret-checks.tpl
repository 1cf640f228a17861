{{/*
The secrets that would be in the ConfigMap, one on each line. It looks at the finished settings, so
that no value can bring one in by another way, and it never prints a value.
*/}}
{{- define "refcache.secretProblems" -}}
{{- $settings := dict -}}
{{- include "refcache.settings" (list . $settings) -}}
{{- $secretName := "password$|(^|_)(passwd|passphrase|pwd|secret|secret_value|key|apikey|token|tokens|credential|credentials|credentials_json|authorization|cookie|headers)$|(sas_token|connection_string)(_|$)|_header_" -}}
{{- $harmlessName := "^nessie_server_authorization_rules_|^quarkus_log_category_|(public_key|provider_key|remember_tokens|cors_(exposed_)?headers|allow_credentials)$|^quarkus_http_header_|_header_x_iceberg_" -}}
{{- $inAValue := "(?i)://[^/@,]*:[^/@,]+@|[?&;](\\w*(password|secret|token)|sig|accountkey)=[^&;]|PRIVATE KEY" -}}
{{- $ways := dict
  "quarkus.datasource.jdbc.url" "jdbc.jdbcUrl holds a password, which would be readable in a ConfigMap: put it in the Secret jdbc.secret.name"
  "quarkus.redis.hosts" "redis.hosts holds a password, which would be readable in a ConfigMap: put it in the Secret redis.secret.name"
-}}
{{- range $name, $value := $settings -}}
  {{- $flat := regexReplaceAll "[^a-z0-9]+" (snakecase $name | lower) "_" | trimAll "_" -}}
  {{- /* What is left without references, whose defaults are in the ConfigMap too. */ -}}
  {{- $text := regexReplaceAll "\\$\\{[^:}]*:?([^}]*)}" (toString $value | trim) "${1}" -}}
  {{- $named := and (regexMatch $secretName $flat) (not (regexMatch $harmlessName $flat)) (not (regexMatch "^(|true|false|Bearer ?|Basic ?|from database|urn:nessie-secret:.*)$" $text)) -}}
  {{- if or $named (regexMatch $inAValue $text) -}}
    {{- get $ways $name | default (printf "%s would be readable in a ConfigMap: write ${NAME} as its value, and take the variable NAME from a Secret in extraEnv" $name) | println -}}
  {{- end -}}
{{- end -}}
{{- end -}}
