{{- if .Values.ingress.enabled }}
{{- /* Left to itself, ingress-nginx refuses bodies of over 1 MiB and speaks plain HTTP to the nodes. */}}
{{- $annotations := dict }}
{{- $settings := dict "refcache.limits.max-body-bytes" 33554432 }}
{{- include "refcache.flatten" (list $settings "" .Values.advancedConfig) }}
{{- $bodyBytes := get $settings "refcache.limits.max-body-bytes" | int64 }}
{{- if and $bodyBytes (not (regexMatch "(?i)max.body.bytes" (toJson .Values.extraEnv))) }}
{{- $_ := set $annotations "nginx.ingress.kubernetes.io/proxy-body-size" (toString $bodyBytes) }}
{{- end }}
{{- if .Values.tls.public.secretName }}
{{- $_ := set $annotations "nginx.ingress.kubernetes.io/backend-protocol" "HTTPS" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "refcache.metadata" (list . "" "server") | nindent 2 }}
  {{- with mergeOverwrite $annotations (.Values.ingress.annotations | default dict) }}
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
          {{- $path := kindIs "map" . | ternary . (dict "path" .) }}
          - path: {{ quote $path.path }}
            pathType: {{ $path.pathType | default $.Values.ingress.pathType }}
            backend:
              service:
                name: {{ include "refcache.fullname" $ | quote }}
                port:
                  name: {{ include "refcache.publicPortName" $ }}
          {{- end }}
    {{- end }}
{{- end }}
