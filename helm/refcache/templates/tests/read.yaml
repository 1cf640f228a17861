apiVersion: v1
kind: Pod
metadata:
  {{- include "refcache.metadata" (list . "-test" "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "refcache.pod" . | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: read
      image: {{ quote .Values.test.image }}
      securityContext:
        {{- toYaml .Values.securityContext | nindent 8 }}
      env:
        - name: URL
          value: {{ include "refcache.publicScheme" . }}://{{ include "refcache.fullname" . }}.{{ .Release.Namespace }}.svc:{{ .Values.service.portNumber }}/api/v2/trees
        - name: EXPECTED
          value: {{ empty .Values.authentication.enabled | ternary "200" "401" | quote }}
      command:
        - sh
        - -c
        # The certificate may be for an outside name, and the request carries no credentials.
        # With sign-in on, the header is refused even where the path is open to callers without one.
        - |
          status=`curl --silent --show-error --insecure --max-time 10 --retry 3 --retry-connrefused \
            --header 'Authorization: none' --output /dev/null --write-out '%{http_code}' "$URL"`
          echo "GET $URL: $status, expected $EXPECTED"
          test "$status" = "$EXPECTED"
      resources:
        requests:
          cpu: 10m
          memory: 32Mi
        limits:
          memory: 32Mi
