apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "refcache.metadata" (list . "" "server") | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  {{- if not (kindIs "invalid" .Values.revisionHistoryLimit) }}
  revisionHistoryLimit: {{ .Values.revisionHistoryLimit }}
  {{- end }}
  {{- with .Values.progressDeadlineSeconds }}
  progressDeadlineSeconds: {{ int . }}
  {{- end }}
  # Gives a new node time to start caching before the next old one goes.
  minReadySeconds: 5
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      {{- include "refcache.selector" (list . "server") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "refcache.labels" (list . "server") | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "refcache.pod" . | nindent 6 }}
      serviceAccountName: {{ include "refcache.serviceAccount" . | quote }}
      terminationGracePeriodSeconds: {{ .Values.shutdown.gracePeriodSeconds }}
      {{- with .Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if kindIs "slice" .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- toYaml .Values.topologySpreadConstraints | nindent 8 }}
      {{- else if include "refcache.replicated" . }}
      topologySpreadConstraints:
        {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "refcache.selector" (list $ "server") | nindent 14 }}
        {{- end }}
      {{- end }}
      {{- with .Values.extraInitContainers }}
      initContainers:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: refcache
          {{- include "refcache.container" (list . (include "refcache.serverResources" .) list) | nindent 10 }}
          ports:
            - name: {{ include "refcache.publicPortName" . }}
              containerPort: {{ .Values.service.portNumber }}
            - name: {{ include "refcache.managementPortName" . }}
              containerPort: {{ .Values.managementService.portNumber }}
          {{- range $probe, $path := dict "startupProbe" "live" "livenessProbe" "live" "readinessProbe" "ready" }}
          {{ $probe }}:
            httpGet:
              path: /q/health/{{ $path }}
              port: {{ include "refcache.managementPortName" $ }}
              scheme: {{ include "refcache.managementScheme" $ | upper }}
            {{- with get $.Values $probe }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- end }}
      volumes:
        {{- include "refcache.volumes" (list . dict "256Mi") | nindent 8 }}
