{{/* What all pods of a release have in common. */}}
{{- define "refcache.pod" -}}
automountServiceAccountToken: false
# A Service called refcache would add REFCACHE_* variables, which look like settings.
enableServiceLinks: false
{{- /* OpenShift refuses ids outside the namespace's range, and assigns those that are left out. */}}
{{- $security := .Values.podSecurityContext | default dict }}
{{- if .Capabilities.APIVersions.Has "security.openshift.io/v1" }}
{{- range list "runAsUser" "runAsGroup" "fsGroup" }}
{{- if eq (get $security . | int) 10001 }}{{ $security = omit $security . }}{{ end }}
{{- end }}
{{- end }}
securityContext:
  {{- toYaml $security | nindent 2 }}
{{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "priorityClassName" }}
{{- with get $.Values $field }}
{{ dict $field . | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{/* The rest is shared by the server, the jobs and the check, which read the same settings. */}}

{{/* Takes the root context, the Secrets that stand in for others, and the size of /tmp. */}}
{{- define "refcache.volumes" -}}
{{- $root := first . -}}
{{- $instead := index . 1 -}}
- name: config
  configMap:
    name: {{ include "refcache.configMap" $root | quote }}
- name: tmp
  emptyDir:
    sizeLimit: {{ last . | quote }}
- name: refcache-secrets-d
  projected:
    sources:
      {{- range include "refcache.renewableSecrets" $root | fromYaml }}
      {{- if .name }}
      - secret:
          name: {{ get $instead .name | default .name | quote }}
          optional: {{ .optional | default false }}
          items:
            - key: {{ quote .key }}
              path: {{ .variable }}
      {{- end }}
      {{- end }}
{{- range $port, $tls := $root.Values.tls }}
{{- with $tls.secretName }}
- name: tls-{{ $port }}
  secret:
    secretName: {{ quote . }}
{{- end }}
{{- end }}
{{- with $root.Values.extraVolumes }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{/* Takes the root context, the resources, and variables of this container alone. */}}
{{- define "refcache.container" -}}
{{- $resources := index . 1 | fromYaml -}}
{{- $own := last . | default list -}}
{{- with first . -}}
{{- $given := concat (.Values.extraEnv | default list) $own -}}
{{- $all := concat (include "refcache.variables" . | fromYamlArray | default list) (include "refcache.memoryVariables" (list $resources $given) | fromYamlArray | default list) $given -}}
{{- /* Of two with one name, the later stays. */ -}}
{{- $env := list -}}
{{- $seen := dict -}}
{{- range reverse $all -}}
  {{- if not (hasKey $seen .name) }}{{ $env = prepend $env . }}{{ $_ := set $seen .name true }}{{ end -}}
{{- end -}}
image: {{ include "refcache.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  {{- toYaml .Values.securityContext | nindent 2 }}
resources:
  {{- toYaml $resources | nindent 2 }}
env:
  {{- toYaml $env | nindent 2 }}
volumeMounts:
  - name: config
    mountPath: /opt/refcache/config
    readOnly: true
  - name: tmp
    mountPath: /tmp
  - name: refcache-secrets-d
    mountPath: /opt/refcache/secrets.d
    readOnly: true
  {{- range $port, $tls := .Values.tls }}
  {{- if $tls.secretName }}
  - name: tls-{{ $port }}
    mountPath: /opt/refcache/tls/{{ $port }}
    readOnly: true
  {{- end }}
  {{- end }}
  {{- with .Values.extraVolumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end -}}
{{- end -}}

{{- define "refcache.variables" -}}
  {{- with .Values.redis.secret }}
  {{- include "refcache.secretVariable" (list "QUARKUS_REDIS_PASSWORD" .name .password) }}
  {{- end }}
  {{- with .Values.authentication.oidcClientSecret }}
  {{- include "refcache.secretVariable" (list "QUARKUS_OIDC_CREDENTIALS_SECRET" .name .key) }}
  {{- end }}
  {{- include "refcache.secretVariable" (list "REFCACHE_ACCESS_FIRST_KEY" (.Values.authentication.firstKey).secretName "key") }}
  {{- with include "refcache.adminSecret" . }}
  - name: REFCACHE_ACCESS_FIRST_KEY
    valueFrom:
      # Whoever has stored the key elsewhere may delete the Secret.
      secretKeyRef: {name: {{ quote . }}, key: key, optional: true}
  {{- end }}
  {{- /* That release refuses these settings. */}}
  {{- if ne (toString .Values.image.tag) "0.2.0" }}
  {{- $given := toJson (list .Values.extraEnv .Values.advancedConfig) }}
  {{- if not (regexMatch "(?i)peers\\W{1,4}address" $given) }}
  # DNS can take half a minute to list a new pod.
  - name: REFCACHE_PEERS_ADDRESS
    valueFrom:
      fieldRef: {fieldPath: status.podIP}
  {{- end }}
  {{- with and (not (regexMatch "(?i)public.urls" $given)) (include "refcache.publicUrls" .) }}
  - name: REFCACHE_PUBLIC_URLS
    value: {{ quote . }}
  {{- end }}
  {{- end }}
{{- end -}}

{{/* The keys of Secrets that a running node reads again, by the variable that each stands for. */}}
{{- define "refcache.renewableSecrets" -}}
{{- $tokens := "NESSIE_VERSION_STORE_PERSIST_CACHE_INVALIDATIONS_VALID_TOKENS" -}}
{{- $jdbc := .Values.jdbc.secret -}}
{{- $peers := .Values.peerTokens.secret -}}
{{- $secrets := dict
  "QUARKUS_DATASOURCE_USERNAME" (dict "name" $jdbc.name "key" $jdbc.username)
  "QUARKUS_DATASOURCE_PASSWORD" (dict "name" $jdbc.name "key" $jdbc.password)
  $tokens (dict "name" ($peers.name | default (printf "%s-peer-tokens" (include "refcache.fullname" .))) "key" $peers.key "optional" (empty $peers.name))
-}}
{{- $storage := dict -}}
{{- include "refcache.catalog" (dict "catalog" .Values.catalog "settings" dict "variables" $storage) -}}
{{- $secrets = merge $secrets $storage -}}
{{- range .Values.extraEnv }}{{ $_ := unset $secrets .name }}{{ end -}}
{{- range $variable, $secret := $secrets }}{{ $_ := set $secret "variable" $variable }}{{ end -}}
{{- toYaml $secrets -}}
{{- end -}}

{{/* Takes a variable's name, a Secret's name and a key. Renders nothing without the Secret's name. */}}
{{- define "refcache.secretVariable" -}}
{{- if index . 1 }}
  - name: {{ first . }}
    valueFrom:
      secretKeyRef:
        name: {{ index . 1 | quote }}
        key: {{ last . | quote }}
{{- end }}
{{- end -}}
