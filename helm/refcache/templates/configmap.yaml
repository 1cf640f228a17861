{{- include "refcache.check" . -}}
{{- $settings := include "refcache.properties" . | trim -}}
{{- $files := dict (include "refcache.configMap" .) $settings -}}

{{- /*
Helm would delete the ConfigMap of earlier pods, which need it for as long as they may start again.
It stays as it is, but for the rules that the values have lost by both name and text.
*/ -}}
{{- $rules := "nessie.server.authorization.rules." -}}
{{- $selector := include "refcache.selector" (list . "server") | fromYaml -}}
{{- range (lookup "apps/v1" "ReplicaSet" .Release.Namespace "").items -}}
  {{- $ours := deepEqual $selector (omit (.spec.selector.matchLabels | default dict) "pod-template-hash") -}}
  {{- if not (and $ours .spec.replicas) }}{{ continue }}{{ end -}}
  {{- range .spec.template.spec.volumes -}}
    {{- if or (ne .name "config") (hasKey $files .configMap.name) (not (hasPrefix (include "refcache.fullname" $) .configMap.name)) }}{{ continue }}{{ end -}}
    {{- $live := lookup "v1" "ConfigMap" $.Release.Namespace .configMap.name -}}
    {{- $kept := list -}}
    {{- range get ($live.data | default dict) "application.properties" | trim | splitList "\n" -}}
      {{- $parts := regexSplit "=" . 2 -}}
      {{- $listed := regexMatch (printf "(?m)^(%s=|%s[^=]*=%s$)" (first $parts | regexQuoteMeta) (regexQuoteMeta $rules) (last $parts | regexQuoteMeta)) $settings -}}
      {{- /* Whoever turns the rules off means to take no right away. */ -}}
      {{- if or $listed (not (hasPrefix $rules .)) (not (or $.Values.authorization.enabled (contains $rules $settings))) -}}
        {{- $kept = append $kept . -}}
      {{- end -}}
    {{- end -}}
    {{- if $live }}{{ $_ := set $files .configMap.name (join "\n" $kept) }}{{ end -}}
  {{- end -}}
{{- end -}}

{{- range $name, $text := $files }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "refcache.metadata" (list $ (trimPrefix (include "refcache.fullname" $) $name) "server") | nindent 2 }}
    {{- with $.Values.configMapLabels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  annotations:
    # Argo CD looks nothing up. This has it delete an earlier one only after a healthy rollout.
    argocd.argoproj.io/sync-options: PruneLast=true
data:
  application.properties: |
    {{- $text | nindent 4 }}
{{- end }}
