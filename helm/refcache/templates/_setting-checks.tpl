{{/* The problems with the settings in advancedConfig and extraEnv, one on each line. */}}
{{- define "refcache.settingProblems" -}}
{{- $advanced := dict -}}
{{- include "refcache.flatten" (list $advanced "" .Values.advancedConfig) -}}
{{- $fixed := include "refcache.fixedSettings" . | fromYaml -}}
{{- $rules := "nessie.server.authorization.rules." -}}
{{- range $name, $value := $advanced -}}
  {{- if hasKey $fixed $name -}}
    {{- printf "advancedConfig: the chart sets %s itself. For ports use service.portNumber and managementService.portNumber.\n" $name -}}
  {{- else if and (hasPrefix $rules $name) (hasKey ($.Values.authorization.rules | default dict) (trimPrefix $rules $name)) -}}
    {{- printf "advancedConfig: %s is in authorization.rules too, so removing one would put the other in force: keep one\n" $name -}}
  {{- else -}}
    {{- include "refcache.settingProblem" (list $ "advancedConfig" $name $value) -}}
  {{- end -}}
{{- end -}}
{{- range .Values.extraEnv -}}
  {{- if not (regexMatch "_(SERVICE_HOST|SERVICE_PORT(_.*)?|PORT(_[0-9]+_.*)?)$" .name) -}}
    {{- include "refcache.settingProblem" (list $ "extraEnv" .name (.valueFrom | empty | ternary (.value | default "") "${}")) -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/*
What a node would say of one setting. Takes the root context, where the setting is, its name and its value.
A line of files/settings.txt is a name, a prefix that ends in a dot, or a name and its replacement.
*/}}
{{- define "refcache.settingProblem" -}}
{{- $place := index . 1 -}}
{{- $name := index . 2 -}}
{{- $value := last . | toString | trim -}}
{{- $flat := regexReplaceAll "[^a-z0-9]" (lower $name) "_" -}}
{{- $known := not (regexMatch "^(refcache|nessie_version_store_persist|nessie_server_authorization|nessie_server_authentication)_" $flat) -}}
{{- $known = or $known (eq $flat "nessie_server_authentication_anonymous_path_prefixes") -}}
{{- range (first .).Files.Get "files/settings.txt" | trim | splitList "\n" -}}
  {{- $line := splitList " " . -}}
  {{- $listed := first $line | replace "." "_" | replace "-" "_" -}}
  {{- if or (eq $flat $listed) (and (hasSuffix "_" $listed) (hasPrefix $listed $flat)) -}}
    {{- $known = true -}}
    {{- if and (rest $line) $value }}{{ printf "%s: %s is Nessie's: use %s\n" $place $name (last $line) }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- if not $known }}{{ printf "%s: %s is not a setting of Refcache\n" $place $name }}{{ end -}}
{{- $only := dict
  "nessie_version_store_type" (list "jdbc2" "jdbc")
  "nessie_version_store_persist_namespace_validation" (list "true")
  "nessie_version_store_persist_jdbc_datasource" (list "default")
  "quarkus_datasource_db_kind" (list "postgresql" "postgres" "pg" "pgsql")
  "nessie_server_authorization_type" (list "cel")
-}}
{{- with get $only $flat -}}
  {{- if and $value (not (contains "${" $value)) (not (has (lower $value) .)) -}}
    {{- printf "%s: %s can only be %s: remove it\n" $place $name (first .) -}}
  {{- end -}}
{{- end -}}
{{- end -}}
