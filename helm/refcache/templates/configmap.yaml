{{- include "refcache.check" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "refcache.metadata" (list . "" "server") | nindent 2 }}
data:
  application.properties: |
    {{- include "refcache.properties" . | trim | nindent 4 }}
