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
  {{- $fields := list "sessionAffinity" "clusterIP" "internalTrafficPolicy" "trafficDistribution" }}
  {{- if ne .Values.service.type "ClusterIP" }}{{ $fields = append $fields "externalTrafficPolicy" }}{{ end }}
  {{- range $field := $fields }}
  {{- with get $.Values.service $field }}
  {{ $field }}: {{ quote . }}
  {{- end }}
  {{- end }}
  selector:
    {{- include "refcache.selector" (list . "server") | nindent 4 }}
  ports:
    - name: {{ include "refcache.publicPortName" . }}
      port: {{ .Values.service.portNumber }}
      targetPort: {{ include "refcache.publicPortName" . }}
