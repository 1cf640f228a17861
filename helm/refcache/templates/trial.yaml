{{- /* The PostgreSQL and MinIO of values-trial.yaml, which names them. */ -}}
{{- if (.Values.trial).enabled }}
{{- $trial := .Values.trial }}
{{- $live := (lookup "v1" "Secret" .Release.Namespace "refcache-trial").data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: refcache-trial
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "refcache.labels" (list . "trial") | nindent 4 }}
# PostgreSQL keeps the password of its first start. Were this immutable, a kubelet would give it to the next trial too.
data:
  username: {{ b64enc "refcache" }}
  {{- range list "password" "storage-password" }}
  {{ . }}: {{ get $live . | default (randAlphaNum 32 | b64enc) | quote }}
  {{- end }}
{{- range $name, $server := fromYaml `
postgres:
  port: 5432
  user: 999
  secrets: {POSTGRES_USER: username, POSTGRES_PASSWORD: password}
  variables: {POSTGRES_DB: refcache, PGDATA: /data/postgres}
  container:
    args: [postgres, -c, max_connections=200]
    # Over TCP: while it initialises, the image runs a server that listens on its socket only.
    readinessProbe: {periodSeconds: 2, timeoutSeconds: 5, exec: {command: [pg_isready, --host=127.0.0.1, --username=refcache]}}
minio:
  port: 9000
  user: 1000
  secrets: {MINIO_ROOT_USER: username, MINIO_ROOT_PASSWORD: storage-password}
  variables: {HOME: /tmp, MINIO_BROWSER: "off", MINIO_UPDATE: "off"}
  container:
    # A folder is a bucket.
    command: [sh, -c, mkdir -p /data/minio/lake && exec minio server /data/minio]
    readinessProbe: {periodSeconds: 2, timeoutSeconds: 5, httpGet: {path: /minio/health/cluster, port: 9000}}
` }}
{{- $component := print "trial-" $name }}
{{- $selector := include "refcache.selector" (list $ $component) }}
{{- $metadata := dict "name" (print "refcache-" $component) "namespace" $.Release.Namespace "labels" (include "refcache.labels" (list $ $component) | fromYaml) }}
---
apiVersion: v1
kind: Service
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  selector:
    {{- $selector | nindent 4 }}
  ports:
    - {name: tcp, port: {{ $server.port }}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  serviceName: {{ $metadata.name }}
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $selector | nindent 8 }}
    spec:
      {{- $pod := include "refcache.pod" $ | fromYaml }}
      {{- if ($pod.securityContext).runAsUser }}{{ $_ := set $pod.securityContext "runAsUser" $server.user }}{{ end }}
      {{- toYaml $pod | nindent 6 }}
      containers:
        - name: {{ $name }}
          image: {{ get $trial.images $name | quote }}
          {{- toYaml $server.container | nindent 10 }}
          securityContext:
            {{- toYaml $.Values.securityContext | nindent 12 }}
          env:
            {{- range $variable, $value := $server.variables }}
            - {name: {{ $variable }}, value: {{ quote $value }}}
            {{- end }}
            {{- range $variable, $key := $server.secrets }}
            - {name: {{ $variable }}, valueFrom: {secretKeyRef: {name: refcache-trial, key: {{ $key }}}}}
            {{- end }}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: tmp, mountPath: /var/run/postgresql}
      volumes:
        - {name: tmp, emptyDir: {}}
  {{- if not $trial.storage }}
        - {name: data, emptyDir: {}}
  # A new pod would have no data.
  updateStrategy: {type: OnDelete}
  {{- else }}
  # A new trial has new passwords, which would not open the old data.
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: {{ quote $trial.storage }}}
  {{- end }}
{{- end }}
{{- else if eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" (lookup "v1" "Secret" .Release.Namespace "refcache-trial")) .Release.Name }}
{{- fail "This release is a trial, and without trial.enabled its database and warehouse would be deleted. Pass values-trial.yaml again, or uninstall it first." }}
{{- end }}
