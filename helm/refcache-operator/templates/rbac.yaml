{{- $name := include "operator.name" . }}
{{- $watched := .Values.watchNamespace }}
{{- $scope := empty $watched | ternary "ClusterRole" "Role" }}
{{- $role := printf "%s-%s" $name .Release.Namespace -}}
apiVersion: v1
kind: ServiceAccount
{{ include "operator.metadata" (list . $name .Release.Namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $scope }}
{{ include "operator.metadata" (list . $role $watched) }}
rules:
  - {apiGroups: [refcache.io], resources: [refcaches], verbs: [get, list, watch]}
  - {apiGroups: [refcache.io], resources: [refcaches/status], verbs: [patch]}
  # What the service's chart makes. Only a trial's StatefulSets hold data.
  {{- range $group, $resources := dict
    "" "configmaps, serviceaccounts, services"
    "apps" "deployments, statefulsets"
    "autoscaling" "horizontalpodautoscalers"
    "batch" "cronjobs"
    "monitoring.coreos.com" "prometheusrules, servicemonitors"
    "networking.k8s.io" "ingresses, networkpolicies"
    "policy" "poddisruptionbudgets" }}
  - {apiGroups: [{{ quote $group }}], resources: [{{ $resources }}], verbs: [get, list, create, patch, delete]}
  {{- end }}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
  # To open readiness gates.
  - {apiGroups: [""], resources: [pods/status], verbs: [patch]}
  # To report on the schedules' runs, and to check new settings.
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, create]}
  # To name a missing one, to check the nodes' certificates, to store the first key, and to rotate peer tokens.
  - {apiGroups: [""], resources: [secrets], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "operator.metadata" (list . (print $name "-election") .Release.Namespace) }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update, patch]}
{{- range list (list $scope $role $watched) (list "Role" (print $name "-election") .Release.Namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ first . }}Binding
{{ include "operator.metadata" (list $ (index . 1) (last .)) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ first . }}, name: {{ index . 1 | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ quote $name }}, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
