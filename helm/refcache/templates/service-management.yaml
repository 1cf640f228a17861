apiVersion: v1
kind: Service
metadata:
  {{- include "refcache.metadata" (list . "-mgmt" "management") | nindent 2 }}
  {{- with .Values.managementService.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  clusterIP: None
  # A node that is starting or draining is a peer too, and must be able to find itself.
  publishNotReadyAddresses: true
  selector:
    {{- include "refcache.selector" (list . "server") | nindent 4 }}
  ports:
    - name: {{ include "refcache.managementPortName" . }}
      port: {{ .Values.managementService.portNumber }}
      targetPort: {{ include "refcache.managementPortName" . }}
      {{- if not .Values.managementService.portName }}
      # Istio would go by the name, parse HTTP, and refuse the upgrade to the peers' channel.
      appProtocol: tcp
      {{- end }}
