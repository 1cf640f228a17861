{{- $accounts := dict "server" (list (include "refcache.serviceAccount" .) .Values.serviceAccount) }}
{{- range $component, $job := include "refcache.jobs" . | fromYaml }}
{{- with $job.account }}{{ $_ := set $accounts $component (list . (get $.Values $job.values).serviceAccount) }}{{ end }}
{{- end }}
{{- range $component, $account := $accounts }}
{{- if (last $account).create }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ first $account | quote }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "refcache.labels" (list $ $component) | nindent 4 }}
  {{- with (last $account).annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- end }}
{{- end }}
