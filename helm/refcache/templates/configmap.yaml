{{- include "refcache.check" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "refcache.metadata" (list . "" "server") | nindent 2 }}
    {{- with .Values.configMapLabels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
data:
  application.properties: |
    {{- include "refcache.properties" . | trim | nindent 4 }}
