{{- if .Values.ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "refcache.metadata" (list . "" "server") | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tls }}
  tls:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    {{- range .Values.ingress.hosts }}
    - host: {{ quote .host }}
      http:
        paths:
          {{- range .paths | default (list "/") }}
          - path: {{ quote . }}
            pathType: {{ $.Values.ingress.pathType }}
            backend:
              service:
                name: {{ include "refcache.fullname" $ | quote }}
                port:
                  name: {{ include "refcache.publicPortName" $ }}
          {{- end }}
    {{- end }}
{{- end }}
