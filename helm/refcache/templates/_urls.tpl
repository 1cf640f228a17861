{{/*
The URLs of the Ingress and then the Service's, separated by commas. Empty without an Ingress, and
with a host that is a wildcard: the nodes then go by the forwarded headers.
*/}}
{{- define "refcache.publicUrls" -}}
{{- $ingress := .Values.ingress -}}
{{- $urls := list -}}
{{- $known := $ingress.enabled -}}
{{- range $ingress.hosts -}}
  {{- $host := .host | default "*" -}}
  {{- if contains "*" $host }}{{ $known = false }}{{ end -}}
  {{- $scheme := "http" -}}
  {{- range $ingress.tls -}}
    {{- if or (empty .hosts) (has $host .hosts) (has (regexReplaceAll "^[^.]+" $host "*") .hosts) }}{{ $scheme = "https" }}{{ end -}}
  {{- end -}}
  {{- /* The prefix ends before a regular expression, and before a path of the server's own. */ -}}
  {{- $prefixes := list -}}
  {{- range .paths | default (list "/") -}}
    {{- $path := (kindIs "map" . | ternary . (dict "path" .)).path -}}
    {{- $path = regexReplaceAll "[.]?[*+(?$\\[|].*" $path "" -}}
    {{- $prefixes = append $prefixes (regexReplaceAll "(/(api|iceberg|ui|nessie-openapi)(/.*)?|/*)$" $path "") -}}
  {{- end -}}
  {{- $urls = append $urls (printf "%s://%s%s" $scheme $host (has "" $prefixes | ternary "" (first $prefixes))) -}}
{{- end -}}
{{- if $known -}}
{{- printf "%s://%s.%s.svc:%d" (include "refcache.publicScheme" .) (include "refcache.fullname" .) .Release.Namespace (int .Values.service.portNumber) | append $urls | uniq | join "," -}}
{{- end -}}
{{- end -}}
