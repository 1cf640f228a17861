{{- if .Values.cleanup.enabled }}
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "refcache.metadata" (list . "-cleanup" "cleanup") | nindent 2 }}
spec:
  schedule: {{ quote .Values.cleanup.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      activeDeadlineSeconds: {{ int .Values.cleanup.activeDeadlineSeconds }}
      template:
        metadata:
          labels:
            {{- include "refcache.labels" (list . "cleanup") | nindent 12 }}
            {{- with .Values.podLabels }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with .Values.cleanup.podAnnotations }}
          annotations:
            {{- toYaml . | nindent 12 }}
          {{- end }}
        spec:
          {{- include "refcache.pod" . | nindent 10 }}
          serviceAccountName: {{ include "refcache.serviceAccount" . | quote }}
          restartPolicy: Never
          containers:
            - name: cleanup
              {{- include "refcache.container" . | nindent 14 }}
              args: [cleanup, --grace, {{ quote .Values.cleanup.grace }}]
              resources:
                {{- include "refcache.cleanupResources" . | nindent 16 }}
          volumes:
            {{- include "refcache.volumes" (list . (.Values.cleanup.tmpSizeLimit | default "16Gi")) | nindent 12 }}
{{- end }}
