# A plain Prometheus rule file for a scrape job called refcache. The chart's PrometheusRule narrows
# it to one release. docs/operate/alerts.md says what to do for each alert.
groups:
  - name: refcache
    rules:
      - alert: RefcacheNodeDown
        expr: up{job="refcache"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Prometheus cannot scrape {{ $labels.instance }}.

      # A pod that is gone is no longer scraped, so only its peers can tell. All count the same.
      - alert: RefcacheNodeLost
        expr: max by (namespace, job) (refcache_nodes_lost{job="refcache"}) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} of the nodes left without a clean stop, and did not return."

      - alert: RefcacheDatabaseDown
        expr: refcache_database_up{job="refcache"} == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot reach PostgreSQL."

      # An average, so that a node which keeps losing and regaining its lease is caught too.
      - alert: RefcacheNodeNotCaching
        expr: >-
          avg_over_time(refcache_caching{job="refcache"}[5m]) < 0.8
          and refcache_caching_wanted{job="refcache"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} reads refs from PostgreSQL instead of its cache."

      - alert: RefcachePeerUnreachable
        expr: refcache_peers{job="refcache",state="unreachable"} > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot reach {{ $value }} of its peers."

      # A node that dies costs one stall, which needs nobody. Stalls that go on do.
      - alert: RefcacheWriteStalls
        expr: increase(refcache_write_stalls_total{job="refcache"}[10m]) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Writes on {{ $labels.instance }} keep waiting for a peer's lease to end.

      - alert: RefcacheAuditDifference
        expr: increase(refcache_audit_differences_total{job="refcache"}[30m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} had cached a ref that differed from the database."

      # A few reads of an idle node say nothing about its size.
      - alert: RefcacheCacheTooSmall
        expr: >-
          (sum without (cause) (rate(refcache_read_misses_total{job="refcache",cause="eviction"}[10m])) > 0.1)
          / (rate(refcache_read_hits_total{job="refcache"}[10m])
          + sum without (cause) (rate(refcache_read_misses_total{job="refcache"}[10m]))) > 0.02
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of reads on {{ $labels.instance }} need what its full cache has dropped."

      # All nodes report the same database, so one alert stands for them.
      - alert: RefcacheBufferHitRatioLow
        expr: avg by (namespace, job) (refcache_database_buffer_hit_ratio{job="refcache"} >= 0) < 0.995
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: PostgreSQL finds only {{ $value | humanizePercentage }} of blocks in its buffer cache.

      - alert: RefcacheUsageWaiting
        expr: refcache_usage_waiting{job="refcache"} > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} holds {{ $value }} usage counts that it could not write."

      - alert: RefcacheReloadRefused
        expr: refcache_reload_refused{job="refcache"} == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} refuses its new {{ $labels.kind }}, and could not start with them."

      # The wait lets a new installation's first daily run come.
      - alert: RefcacheMaintenanceOverdue
        expr: time() - max by (namespace, job) (max_over_time(refcache_maintenance_last_run_seconds{job="refcache"}[15m])) > 3600
        for: 30h
        labels:
          severity: warning
        annotations:
          summary: "The daily 'refcache maintain' has not run for over 30 hours."

      - alert: RefcacheMaintenanceFailed
        expr: max by (namespace, job) (refcache_maintenance_last_run_seconds{job="refcache"} - refcache_maintenance_last_success_seconds{job="refcache"}) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "The last 'refcache maintain' failed."

      # Only nodes with Redis have this metric.
      - alert: RefcacheRedisDown
        expr: avg_over_time(refcache_redis_up{job="refcache"}[5m]) < 0.8
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} works without Redis, which is slow or away."
