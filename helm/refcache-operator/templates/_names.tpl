{{- define "operator.name" -}}
{{- contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{/* The clusters' NetworkPolicies admit the operator by this name. */}}
{{- define "operator.labels" -}}
app.kubernetes.io/name: refcache-operator
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end -}}

{{/* Takes the root context, a name, and a namespace or "". */}}
{{- define "operator.metadata" -}}
metadata:
  name: {{ index . 1 | quote }}
  {{- with last . }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "operator.labels" (first .) | nindent 4 }}
{{- end -}}
