{{- if and .Values.podDisruptionBudget.enabled (include "refcache.replicated" .) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "refcache.metadata" (list . "" "server") | nindent 2 }}
spec:
  maxUnavailable: {{ dig "maxUnavailable" 1 .Values.podDisruptionBudget }}
  # Pods that cannot start must not block the draining of a machine.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "refcache.selector" (list . "server") | nindent 6 }}
{{- end }}
