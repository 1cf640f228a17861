{{/* A Kubernetes quantity, such as 500m, 1.5Gi or 2e9, as a plain number. */}}
{{- define "refcache.quantity" -}}
{{- $text := toString . | trim -}}
{{- $unit := regexFind "[a-zA-Z]*$" $text -}}
{{- $factors := dict "" 1 "m" 0.001 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 -}}
{{- if not (hasKey $factors $unit) -}}
{{- fail (printf "resources: %s has no unit that Kubernetes knows. Write memory as 512Mi or 2Gi, and CPU as 500m or 2." $text) -}}
{{- end -}}
{{- mulf (trimSuffix $unit $text) (get $factors $unit) -}}
{{- end -}}

{{/*
Takes the name of a resources value, that value, and the CPU and memory that values.yaml gives it.
Helm merges what the user sets into those defaults, which can put a request above its limit. The
side that still has its default then follows the other.
*/}}
{{- define "refcache.resources" -}}
{{- $resources := index . 1 | default dict | deepCopy -}}
{{- range $kind, $default := dict "cpu" (index . 2) "memory" (index . 3) -}}
  {{- $request := get ($resources.requests | default dict) $kind -}}
  {{- $limit := get ($resources.limits | default dict) $kind -}}
  {{- if and $request $limit (gt (include "refcache.quantity" $request | float64) (include "refcache.quantity" $limit | float64)) -}}
    {{- if eq (toString $request) $default -}}
      {{- $_ := set $resources.requests $kind $limit -}}
    {{- else if and (eq $kind "memory") (eq (toString $limit) $default) -}}
      {{- $_ := set $resources.limits $kind $request -}}
    {{- else -}}
      {{- fail (printf "%s.requests.%s is %v, which exceeds its limit of %v" (first $) $kind $request $limit) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toYaml $resources -}}
{{- end -}}

{{- define "refcache.serverResources" -}}
{{- include "refcache.resources" (list "resources" .Values.resources "500m" "1536Mi") -}}
{{- end -}}
