apiVersion: v1
kind: Service
metadata:
  {{- include "refcache.metadata" (list . "" "server") | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "refcache.selector" (list . "server") | nindent 4 }}
  ports:
    - name: {{ include "refcache.publicPortName" . }}
      port: {{ .Values.service.portNumber }}
      targetPort: {{ include "refcache.publicPortName" . }}
