{{- /* Release 0.2.0 has no such command, and its values, which --reuse-values keeps, have no "check". */ -}}
{{- $check := .Values.check | default dict -}}
{{- if and (ne (toString $check.enabled) "false") (ne (toString .Values.image.tag) "0.2.0") }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "refcache.metadata" (list . "-check" "check") | nindent 2 }}
  annotations:
    # A rollback can name a revision that this check has refused.
    helm.sh/hook: pre-upgrade,pre-rollback
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    {{- /* Java logs the options that it finds in these variables, with any secret that they bring in. */}}
    {{- $secretOptions := false }}
    {{- range .Values.extraEnv }}
    {{- if and (regexMatch "JAVA_(TOOL_)?OPTIONS" .name) (or .valueFrom (contains "$(" (toString .value))) }}{{ $secretOptions = true }}{{ end }}
    {{- end }}
    {{- if not $secretOptions }}
    helm.sh/hook-output-log-policy: hook-failed
    {{- end }}
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 240
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels:
        {{- include "refcache.labels" (list . "check") | nindent 8 }}
        {{- /* A mesh's proxy would keep the Job from ending. */}}
        {{- merge (dict "sidecar.istio.io/inject" "false") (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "linkerd.io/inject" "disabled") ($check.podAnnotations | default dict) | toYaml | nindent 8 }}
        # The pod carries the settings itself, since their ConfigMap is written only after the check.
        refcache.io/settings: {{ include "refcache.properties" . | quote }}
    spec:
      {{- include "refcache.pod" . | nindent 6 }}
      {{- /* The chart's own account may not exist yet. */}}
      {{- if not .Values.serviceAccount.create }}
      serviceAccountName: {{ include "refcache.serviceAccount" . | quote }}
      {{- end }}
      restartPolicy: Never
      {{- with (.Values.affinity).nodeAffinity }}
      affinity:
        {{- dict "nodeAffinity" . | toYaml | nindent 8 }}
      {{- end }}
      {{- with .Values.extraInitContainers }}
      initContainers:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: check
          {{- /* The servers' limit gives the servers' heap. Small requests fit beside them in a full cluster. */}}
          {{- $resources := include "refcache.serverResources" . | fromYaml }}
          {{- $requests := dict "memory" "256Mi" "cpu" "10m" }}
          {{- include "refcache.container" (list . (dict "limits" $resources.limits "requests" $requests | toYaml) list) | nindent 10 }}
          args: [check]
      volumes:
        - name: config
          downwardAPI:
            items:
              - path: application.properties
                fieldRef: {fieldPath: "metadata.annotations['refcache.io/settings']"}
        {{- include "refcache.volumes" (list . dict "256Mi") | fromYamlArray | rest | toYaml | nindent 8 }}
{{- end }}
