{{- range $name, $job := include "refcache.jobs" . | fromYaml }}
{{- $values := get $.Values $job.values }}
{{- with $ }}
{{- if and $job.account $values.serviceAccount.create }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote $job.account }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "refcache.labels" (list . $name) | nindent 4 }}
  {{- with $values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- end }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "refcache.metadata" (list . (print "-" $name) $name) | nindent 2 }}
spec:
  schedule: {{ quote $values.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata:
      labels:
        {{- include "refcache.labels" (list . $name) | nindent 8 }}
    spec:
      backoffLimit: 2
      activeDeadlineSeconds: {{ $values.activeDeadlineSeconds | default 21600 | int }}
      template:
        metadata:
          labels:
            {{- include "refcache.labels" (list . $name) | nindent 12 }}
            {{- with merge dict ($values.podLabels | default dict) (.Values.podLabels | default dict) }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with $values.podAnnotations }}
          annotations:
            {{- toYaml . | nindent 12 }}
          {{- end }}
        spec:
          {{- include "refcache.pod" . | nindent 10 }}
          serviceAccountName: {{ $job.account | default (include "refcache.serviceAccount" .) | quote }}
          restartPolicy: Never
          containers:
            - name: {{ $name }}
              {{- $container := include "refcache.container" . | fromYaml }}
              {{- if $job.claim }}
              {{- $_ := set $container "env" (append ($container.env | default list) (dict "name" "POD_NAME" "valueFrom" (dict "fieldRef" (dict "fieldPath" "metadata.name")))) }}
              {{- $_ = set $container "volumeMounts" (append $container.volumeMounts (dict "name" "backup" "mountPath" "/backup")) }}
              {{- end }}
              {{- range $variable := $values.extraEnv }}
              {{- $env := list }}
              {{- range $container.env }}{{ if ne .name $variable.name }}{{ $env = append $env . }}{{ end }}{{ end }}
              {{- $_ := set $container "env" (append $env $variable) }}
              {{- end }}
              {{- toYaml $container | nindent 14 }}
              args: {{ toJson $job.args }}
              resources:
                {{- include "refcache.resources" (list (print $job.values ".resources") $values.resources "250m" "1Gi") | nindent 16 }}
          volumes:
            {{- include "refcache.volumes" (list . ($values.secrets | default dict) ($values.tmpSizeLimit | default "16Gi")) | nindent 12 }}
            {{- with $job.claim }}
            - name: backup
              persistentVolumeClaim:
                claimName: {{ quote . }}
            {{- end }}
{{- end }}
{{- end }}
