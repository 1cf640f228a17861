{{/* The CronJobs that are turned on, by component: the name of their values, their arguments, and any claim or account. */}}
{{- define "refcache.jobs" -}}
{{- $jobs := dict -}}
{{- with .Values.cleanup -}}
  {{- if .enabled -}}
    {{- $_ := set $jobs "cleanup" (dict "values" "cleanup" "args" (list "cleanup" "--grace" .grace)) -}}
  {{- end -}}
{{- end -}}
{{- with .Values.expireSnapshots -}}
  {{- $args := list "expire-snapshots" -}}
  {{- with .olderThan }}{{ $args = concat $args (list "--older-than" .) }}{{ end -}}
  {{- with .retainLast }}{{ $args = concat $args (list "--retain-last" (int . | toString)) }}{{ end -}}
  {{- if .enabled -}}
    {{- $_ := set $jobs "expire" (dict "values" "expireSnapshots" "args" (concat $args (.extraArgs | default list))) -}}
  {{- end -}}
{{- end -}}
{{- with .Values.fileGc -}}
  {{- $args := list "gc" "--keep" .keep "--wait" .wait "--grace" $.Values.cleanup.grace -}}
  {{- if .delete }}{{ $args = append $args "--delete" }}{{ end -}}
  {{- if .dropped }}{{ $args = append $args "--dropped" }}{{ end -}}
  {{- if .enabled -}}
    {{- $_ := set $jobs "gc" (dict "values" "fileGc" "args" (concat $args (.extraArgs | default list))) -}}
  {{- end -}}
{{- end -}}
{{- with .Values.maintenance -}}
  {{- $args := list "maintain" "--keep" .keep "--wait" .wait -}}
  {{- if .delete }}{{ $args = append $args "--delete" }}{{ end -}}
  {{- if .dropped }}{{ $args = append $args "--dropped" }}{{ end -}}
  {{- /* That release has no such command. */ -}}
  {{- $byDefault := or .delete (and (empty $jobs) (ne (toString $.Values.image.tag) "0.2.0")) -}}
  {{- if kindIs "bool" .enabled | ternary .enabled $byDefault -}}
    {{- $own := .serviceAccount | default dict -}}
    {{- $account := "" -}}
    {{- if or $own.name (and $own.create (or .delete $own.annotations)) -}}
      {{- $account = $own.name | default (print (include "refcache.fullname" $) "-maintain") -}}
    {{- end -}}
    {{- $_ := set $jobs "maintain" (dict "values" "maintenance" "args" (concat $args (.extraArgs | default list)) "account" $account) -}}
  {{- end -}}
{{- end -}}
{{- with .Values.backup -}}
  {{- $args := list "export" "/backup/$(POD_NAME).gz" -}}
  {{- with .keep }}{{ $args = concat $args (list "--keep-last" (int . | toString)) }}{{ end -}}
  {{- if .enabled -}}
    {{- $_ := set $jobs "backup" (dict "values" "backup" "args" $args "claim" .claimName) -}}
  {{- end -}}
{{- end -}}
{{- toYaml $jobs -}}
{{- end -}}
