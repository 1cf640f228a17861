{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "refcache.metadata" (list . "" "server") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "refcache.selector" (list . "server") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: {{ .Values.service.portNumber }}
      {{- with .Values.networkPolicy.clients }}
      from:
        - podSelector:
            matchLabels:
              {{- include "refcache.selector" (list $ "test") | nindent 14 }}
        {{- toYaml . | nindent 8 }}
      {{- end }}
    - ports:
        - port: {{ .Values.managementService.portNumber }}
      from:
        - podSelector:
            matchLabels:
              {{- include "refcache.selector" (list . "server") | nindent 14 }}
        {{- range $name, $job := include "refcache.jobs" . | fromYaml }}
        - podSelector:
            matchLabels:
              {{- include "refcache.selector" (list $ $name) | nindent 14 }}
        {{- end }}
        {{- with .Values.networkPolicy.monitoring }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
