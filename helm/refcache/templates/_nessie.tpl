{{/* The problems with values that come from Nessie's chart, one on each line. */}}
{{- define "refcache.nessieProblems" -}}
{{- $values := .Values -}}
{{- range $path, $rule := .Files.Get "files/nessie-values.yaml" | fromYaml -}}
  {{- $value := $values -}}
  {{- range splitList "." $path }}{{ $value = get ($value | default dict) . }}{{ end -}}
  {{- $harmless := list "null" "\"\"" "{}" "[]" -}}
  {{- range $rule.accepts }}{{ $harmless = append $harmless (toJson .) }}{{ end -}}
  {{- if not (has (toJson $value) $harmless) -}}
    {{- printf "%s is Nessie's: %s\n" $path $rule.instead -}}
  {{- end -}}
{{- end -}}

{{- $ports := compact (list $values.service.port) -}}
{{- range $values.service.ports }}{{ $ports = append $ports (kindIs "map" . | ternary . (dict "number" .)).number }}{{ end -}}
{{- range $ports -}}
  {{- if ne (int .) (int $values.service.portNumber) -}}
    {{- printf "service.port and service.ports are Nessie's, and the Service has one port: for %d, use service.portNumber\n" (int .) -}}
  {{- end -}}
{{- end -}}
{{- range $values.ingress.hosts -}}
  {{- if (.service | default dict).nameSuffix -}}
    {{- printf "ingress.hosts: service.nameSuffix of %s is Nessie's: remove it, since there is one Service\n" .host -}}
  {{- end -}}
{{- end -}}
{{- if regexMatch "projectnessie/nessie(-unstable)?$" $values.image.repository -}}
  {{- print "image.repository is Nessie's image: name your build of Refcache's, and its image.tag\n" -}}
{{- end -}}
{{- end -}}
