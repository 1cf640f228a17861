{{- if .Values.prometheusRule.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "refcache.metadata" (list . "" "monitoring") | nindent 2 }}
    {{- with .Values.prometheusRule.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- /* The operator names the job after the Service that it scrapes. */}}
  {{- $release := printf "namespace=%q,job=%q" .Release.Namespace (include "refcache.managementService" .) }}
  {{- .Files.Get "files/alerts.yaml" | replace `job="refcache"` $release | fromYaml | toYaml | nindent 2 }}
{{- end }}
