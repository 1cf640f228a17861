{{/* The CronJobs that are turned on, by component: the name of their values, their arguments, and any claim. */}}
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
{{- with .Values.backup -}}
  {{- if .enabled -}}
    {{- $_ := set $jobs "backup" (dict "values" "backup" "args" (list "export" "/backup/$(POD_NAME).gz") "claim" .claimName) -}}
  {{- end -}}
{{- end -}}
{{- toYaml $jobs -}}
{{- end -}}
