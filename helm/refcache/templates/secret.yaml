{{- with include "refcache.adminSecret" . }}
{{- $live := lookup "v1" "Secret" $.Release.Namespace . }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "refcache.metadata" (list $ "-admin" "server") | nindent 2 }}
  annotations:
    # The database outlives the release, and takes a first key only once.
    helm.sh/resource-policy: keep
# A render without access to the cluster draws a new key, which must not replace the one in force.
immutable: true
data:
  key: {{ ($live.data).key | default (print "refcache_key_" (randBytes 32 | sha256sum) | b64enc) | quote }}
{{- end }}
