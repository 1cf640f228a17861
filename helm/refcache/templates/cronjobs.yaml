{{- range $name, $job := include "refcache.jobs" . | fromYaml }}
{{- $values := get $.Values $job.values }}
{{- with $ }}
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
              {{- $container := include "refcache.container" (list . (include "refcache.jobResources" (list . $job.values)) $values.extraEnv) | fromYaml }}
              {{- if $job.claim }}
              {{- $_ := set $container "env" (append ($container.env | default list) (dict "name" "POD_NAME" "valueFrom" (dict "fieldRef" (dict "fieldPath" "metadata.name")))) }}
              {{- $_ = set $container "volumeMounts" (append $container.volumeMounts (dict "name" "backup" "mountPath" "/backup")) }}
              {{- end }}
              {{- toYaml $container | nindent 14 }}
              args: {{ toJson $job.args }}
          volumes:
            {{- include "refcache.volumes" (list . ($values.secrets | default dict) ($values.tmpSizeLimit | default "16Gi")) | nindent 12 }}
            {{- with $job.claim }}
            - name: backup
              persistentVolumeClaim:
                claimName: {{ quote . }}
            {{- end }}
{{- end }}
{{- end }}
