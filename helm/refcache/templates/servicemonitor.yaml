{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "refcache.metadata" (list . "" "monitoring") | nindent 2 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "refcache.selector" (list . "management") | nindent 6 }}
  endpoints:
    - port: {{ include "refcache.managementPortName" . }}
      path: /q/metrics
      scheme: {{ include "refcache.managementScheme" . }}
      {{- with .Values.serviceMonitor.interval }}
      interval: {{ . }}
      {{- end }}
      {{- with .Values.serviceMonitor.metricRelabelings }}
      metricRelabelings:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tls.management.secretName }}
      tlsConfig:
        serverName: {{ include "refcache.managementServerName" $ | quote }}
        ca:
          secret:
            name: {{ quote . }}
            key: ca.crt
      {{- end }}
{{- end }}
