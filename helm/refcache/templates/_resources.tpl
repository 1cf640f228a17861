{{/* A Kubernetes quantity, such as 500m, 1.5Gi or 2e9, as a plain number. */}}
{{- define "refcache.quantity" -}}
{{- $text := toString . | trim -}}
{{- $unit := regexFind "[a-zA-Z]*$" $text -}}
{{- $factors := dict "" 1 "m" 0.001 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 -}}
{{- if not (hasKey $factors $unit) -}}
{{- fail (printf "resources: %s has no unit that Kubernetes knows. Write memory as 512Mi or 2Gi, and CPU as 500m or 2." $text) -}}
{{- end -}}
{{- mulf (trimSuffix $unit $text) (get $factors $unit) -}}
{{- end -}}

{{/*
Takes the name of a resources value, that value, and the CPU and memory that values.yaml gives it.
Helm merges what the user sets into those defaults, which can put a request above its limit. The
side that still has its default then follows the other.
*/}}
{{- define "refcache.resources" -}}
{{- $resources := index . 1 | default dict | deepCopy -}}
{{- range $kind, $default := dict "cpu" (index . 2) "memory" (index . 3) -}}
  {{- $request := get ($resources.requests | default dict) $kind -}}
  {{- $limit := get ($resources.limits | default dict) $kind -}}
  {{- if and $request $limit (gt (include "refcache.quantity" $request | float64) (include "refcache.quantity" $limit | float64)) -}}
    {{- if eq (toString $request) $default -}}
      {{- $_ := set $resources.requests $kind $limit -}}
    {{- else if and (eq $kind "memory") (eq (toString $limit) $default) -}}
      {{- $_ := set $resources.limits $kind $request -}}
    {{- else -}}
      {{- fail (printf "%s.requests.%s is %v, which exceeds its limit of %v" (first $) $kind $request $limit) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toYaml $resources -}}
{{- end -}}

{{- define "refcache.serverResources" -}}
{{- include "refcache.resources" (list "resources" .Values.resources "500m" "1536Mi") -}}
{{- end -}}

{{/* Takes the root context and the name of a job's values. */}}
{{- define "refcache.jobResources" -}}
{{- include "refcache.resources" (list (print (last .) ".resources") (get (first .).Values (last .)).resources "250m" "1Gi") -}}
{{- end -}}

{{/* The memory limit of some resources, in MiB. 0 without one. */}}
{{- define "refcache.memoryLimit" -}}
{{- divf (include "refcache.quantity" ((.limits).memory | default 0)) 1048576 | int -}}
{{- end -}}

{{/* What the JVM needs beside its heap under load, in MiB: classes, compiled code, stacks and buffers. */}}
{{- define "refcache.besideHeap" -}}
300
{{- end -}}

{{/* The heap under a limit, in MiB: the image's 70 %, or less where the rest would be too little. */}}
{{- define "refcache.heap" -}}
{{- minf (mulf . 0.7) (sub . (include "refcache.besideHeap" .)) -}}
{{- end -}}

{{/* Takes a container's resources and the user's variables. Gives the variables that keep it within its limit. */}}
{{- define "refcache.memoryVariables" -}}
{{- $given := last . | toJson -}}
{{- $limit := include "refcache.memoryLimit" (first .) | int -}}
{{- $heap := include "refcache.heap" $limit | float64 -}}
{{- $options := list -}}
{{- /* From Linux 6.12 on, older JDKs can miss the limit and size the heap by the machine (JDK-8349988). */ -}}
{{- if not (contains "-XX:MaxRAM=" $given) }}{{ $options = list "-XX:MaxRAM=$(CONTAINER_MEMORY_LIMIT)" }}{{ end -}}
{{- if and $limit (lt $heap (mulf $limit 0.7)) -}}
{{- $options = append $options (printf "-XX:ErgoHeapSizeLimit=%dm" (int $heap)) -}}
{{- end -}}
{{- /* Java reads all three. A user's -Xmx wins in any. */ -}}
{{- $free := list "JDK_JAVA_OPTIONS" "JAVA_TOOL_OPTIONS" "_JAVA_OPTIONS" -}}
{{- range last . }}{{ $free = without $free .name }}{{ end -}}
# glibc would keep eight pools for each core of the machine, whatever the pod's limit.
- {name: MALLOC_ARENA_MAX, value: "2"}
{{- if and $options $free }}
- name: CONTAINER_MEMORY_LIMIT
  valueFrom:
    resourceFieldRef:
      resource: limits.memory
      divisor: "1"
- name: {{ first $free }}
  value: {{ join " " $options }}
{{- end -}}
{{- end -}}

{{/* The limits under which a pod would be killed, and a cache that would not fit, one on each line. */}}
{{- define "refcache.memoryProblems" -}}
{{- $all := dict "resources" (include "refcache.serverResources" .) -}}
{{- range include "refcache.jobs" . | fromYaml -}}
  {{- $_ := set $all (print .values ".resources") (include "refcache.jobResources" (list $ .values)) -}}
{{- end -}}
{{- range $name, $resources := $all -}}
  {{- $limit := ((fromYaml $resources).limits).memory -}}
  {{- if and $limit (lt (include "refcache.memoryLimit" (fromYaml $resources) | int) 512) -}}
    {{- printf "%s.limits.memory is %v, but must be at least 512Mi, or the pod is killed under load\n" $name $limit -}}
  {{- end -}}
{{- end -}}
{{- $server := fromYaml $all.resources -}}
{{- $limit := include "refcache.memoryLimit" $server | int -}}
{{- if ge $limit 512 -}}
  {{- $heap := include "refcache.heap" $limit -}}
  {{- with regexFindAll "-Xmx[0-9]+[kKmMgG]?" (toJson .Values.extraEnv) -1 | last -}}
    {{- $heap = include "refcache.memoryLimit" (dict "limits" (dict "memory" (regexReplaceAll "([KMG])" (trimPrefix "-Xmx" . | upper) "${1}i"))) -}}
    {{- $most := sub $limit (include "refcache.besideHeap" $) -}}
    {{- if gt (int $heap) $most -}}
      {{- printf "extraEnv has %s, but resources.limits.memory %v has room for at most -Xmx%dm\n" . $server.limits.memory $most -}}
    {{- end -}}
  {{- end -}}
  {{- /* A node gives its caches at most 90 % of the heap. */ -}}
  {{- $most := mulf $heap 0.9 | int -}}
  {{- if gt (int .Values.cache.capacityMb) $most -}}
    {{- printf "cache.capacityMb can be at most %d with resources.limits.memory %v\n" $most $server.limits.memory -}}
  {{- end -}}
{{- end -}}
{{- end -}}
