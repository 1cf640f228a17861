{{/*
Puts the catalog's values into .settings, and the variables that take its secrets into .variables.
A setting refers to its variable, so that no secret is in the ConfigMap.
*/}}
{{- define "refcache.catalog" -}}
{{- $out := . -}}
{{- $root := "nessie.catalog." -}}
{{- $catalog := eq (toString (.catalog).enabled) "false" | ternary dict (.catalog | default dict) -}}
{{- with $catalog.iceberg -}}
  {{- $_ := set $out.settings (print $root "default-warehouse") .defaultWarehouse -}}
  {{- include "refcache.clientConfig" (list $out.settings $root .) -}}
  {{- range .warehouses -}}
    {{- if not .name }}{{ continue }}{{ end -}}
    {{- $prefix := printf "%swarehouses.%s." $root .name -}}
    {{- $_ := set $out.settings (print $prefix "location") .location -}}
    {{- include "refcache.clientConfig" (list $out.settings $prefix .) -}}
  {{- end -}}
{{- end -}}
{{- range $kind, $storage := omit ($catalog.storage | default dict) "retryAfter" -}}
  {{- $prefix := printf "%sservice.%s." $root $kind -}}
  {{- include "refcache.storageOptions" (list $out (print $prefix "default-options.") $storage.defaultOptions) -}}
  {{- range $index, $options := $storage.buckets | default $storage.filesystems -}}
    {{- $list := ternary "file-systems" "buckets" (eq $kind "adls") -}}
    {{- include "refcache.storageOptions" (list $out (printf "%s%s.entry%d." $prefix $list $index) $options) -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{- define "refcache.clientConfig" -}}
{{- $settings := index . 0 -}}
{{- $prefix := index . 1 -}}
{{- range $kind, $values := dict "defaults" (last .).configDefaults "overrides" (last .).configOverrides -}}
  {{- range $name, $value := $values -}}
    {{- $_ := set $settings (printf "%siceberg-config-%s.%s" $prefix $kind $name) $value -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{- define "refcache.storageOptions" -}}
{{- $out := index . 0 -}}
{{- $prefix := index . 1 -}}
{{- $parts := dict
  "awsAccessKeyId" "access-key.name" "awsSecretAccessKey" "access-key.secret"
  "key" "auth-credentials-json.key" "token" "oauth2-token.token"
  "accountName" "account.name" "accountKey" "account.secret" "sasToken" "sas-token.key"
-}}
{{- $renamed := dict "roleArn" "assume-role" -}}
{{- range $name, $value := last . -}}
  {{- if hasSuffix "Secret" $name -}}
    {{- range $field, $key := omit ($value | default dict) "name" "expiresAt" -}}
      {{- if not $value.name }}{{ break }}{{ end -}}
      {{- $setting := print $prefix (get $parts $field) -}}
      {{- /* Not numbered: old pods read the new ConfigMap, and would take another bucket's key. */ -}}
      {{- $variable := printf "%s/%s" $value.name $key | sha256sum | trunc 12 | upper | print "STORAGE_SECRET_" -}}
      {{- $_ := set $out.variables $variable (dict "name" $value.name "key" $key) -}}
      {{- $_ = set $out.settings $setting (printf "${%s}" $variable) -}}
    {{- end -}}
  {{- else if kindIs "map" $value -}}
    {{- include "refcache.storageOptions" (list $out (print $prefix (kebabcase $name) ".") $value) -}}
  {{- else -}}
    {{- if kindIs "slice" $value }}{{ $value = join "," $value }}{{ end -}}
    {{- $_ := set $out.settings (print $prefix (get $renamed $name | default (kebabcase $name))) $value -}}
  {{- end -}}
{{- end -}}
{{- end -}}
