{{- define "refcache.name" -}}
{{- .Values.nameOverride | default .Chart.Name -}}
{{- end -}}

{{/*
At most 44 characters, because a CronJob's name may have 52 and ours adds "-cleanup". A longer name
ends in a digest, so that two releases never collide. Release names may have dots; Services may not.
*/}}
{{- define "refcache.fullname" -}}
{{- $name := include "refcache.name" . -}}
{{- $full := contains $name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $name) -}}
{{- $full = .Values.fullnameOverride | default $full | replace "." "-" -}}
{{- if gt (len $full) 44 -}}
{{- printf "%s-%s" (trunc 35 $full) (sha256sum $full | trunc 8) -}}
{{- else -}}
{{- $full -}}
{{- end -}}
{{- end -}}

{{- define "refcache.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}

{{/*
Each revision of the pods has a ConfigMap of its own, so an old pod never gets settings that were
meant for a new one. The digest leaves out the rules, which thus reach running pods.
*/}}
{{- define "refcache.configMap" -}}
{{- $settings := include "refcache.properties" . -}}
{{- if not .Values.authorization.restartOnChange -}}
{{- $settings = regexReplaceAll "(?m)^nessie\\.server\\.authorization\\.rules\\..*\n" $settings "" -}}
{{- end -}}
{{- include "refcache.fullname" . }}-{{ list $settings (include "refcache.image" .) .Values.extraEnv | toJson | sha256sum | trunc 10 }}
{{- end -}}

{{- define "refcache.managementService" -}}
{{- include "refcache.fullname" . }}-mgmt
{{- end -}}

{{/* A pod's search list completes this name, whatever the cluster's domain is. */}}
{{- define "refcache.managementHost" -}}
{{- include "refcache.managementService" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "refcache.managementServerName" -}}
{{- .Values.tls.management.serverName | default (include "refcache.managementHost" .) -}}
{{- end -}}

{{- define "refcache.publicScheme" -}}
{{- empty .Values.tls.public.secretName | ternary "http" "https" -}}
{{- end -}}

{{- define "refcache.managementScheme" -}}
{{- empty .Values.tls.management.secretName | ternary "http" "https" -}}
{{- end -}}

{{- define "refcache.publicPortName" -}}
{{- .Values.service.portName | default (include "refcache.publicScheme" .) -}}
{{- end -}}

{{- define "refcache.managementPortName" -}}
{{- .Values.managementService.portName | default (printf "%s-mgmt" (include "refcache.managementScheme" .)) -}}
{{- end -}}

{{- define "refcache.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (.Values.serviceAccount.create | ternary (include "refcache.fullname" .) "default") -}}
{{- end -}}

{{/* Takes the root context and a component, which keeps job and test pods out of the Services. */}}
{{- define "refcache.selector" -}}
{{- $root := first . -}}
app.kubernetes.io/name: {{ include "refcache.name" $root | quote }}
app.kubernetes.io/instance: {{ $root.Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "refcache.labels" -}}
{{- $root := first . -}}
{{ include "refcache.selector" . }}
app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
helm.sh/chart: {{ printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* Takes the root context, a suffix for the name and a component. Ends inside "labels". */}}
{{- define "refcache.metadata" -}}
{{- $root := first . -}}
name: {{ printf "%s%s" (include "refcache.fullname" $root) (index . 1) | quote }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "refcache.labels" (list $root (last .)) | nindent 2 }}
{{- end -}}

{{/* Not empty if there can be more than one pod. */}}
{{- define "refcache.replicated" -}}
{{- if gt (int (.Values.autoscaling.enabled | ternary .Values.autoscaling.maxReplicas .Values.replicaCount)) 1 }}true{{ end -}}
{{- end -}}

{{/* The name of the Secret that the chart makes for the first key. Empty if it makes none. */}}
{{- define "refcache.adminSecret" -}}
{{- with .Values.authentication -}}
{{- if and .enabled (not .oidcAuthServerUrl) (not (.firstKey).secretName) }}{{ include "refcache.fullname" $ }}-admin{{ end -}}
{{- end -}}
{{- end -}}
