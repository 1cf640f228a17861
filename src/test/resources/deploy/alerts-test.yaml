# For `promtool test rules`. One sample a minute. Node "a" is in trouble; the others must stay quiet.
rule_files: [../../../../helm/refcache/files/alerts.yaml]
tests:
  - name: a node that stays down, but not one that restarts or another job's
    interval: 1m
    input_series:
      - {series: 'up{job="refcache",instance="a"}', values: 0x20}
      - {series: 'up{job="refcache",instance="b"}', values: 1 1 0 0 0 1x15}
      - {series: 'up{job="other",instance="c"}', values: 0x20}
    alert_rule_test:
      - {alertname: RefcacheNodeDown, eval_time: 4m}
      - alertname: RefcacheNodeDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: a, job: refcache, severity: warning}
            exp_annotations:
              summary: Prometheus cannot scrape a.

  - name: a node that stays lost, once for all that count it, but not one that is restarted
    interval: 1m
    input_series:
      - {series: 'refcache_nodes_lost{job="refcache",instance="b"}', values: 0 1 0 0 1x9 0}
      - {series: 'refcache_nodes_lost{job="refcache",instance="c"}', values: 0 1 1 0 1x9 0}
    alert_rule_test:
      - {alertname: RefcacheNodeLost, eval_time: 2m}
      - {alertname: RefcacheNodeLost, eval_time: 14m}
      - alertname: RefcacheNodeLost
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: refcache, severity: warning}
            exp_annotations:
              summary: 1 of the nodes left without a clean stop, and did not return.

  - name: a database outage, but not one failed check
    interval: 1m
    input_series:
      - {series: 'refcache_database_up{job="refcache",instance="a"}', values: 1 1 0 0 0 1}
      - {series: 'refcache_database_up{job="refcache",instance="b"}', values: 1 1 1 0 1 1}
    alert_rule_test:
      - {alertname: RefcacheDatabaseDown, eval_time: 2m}
      - {alertname: RefcacheDatabaseDown, eval_time: 5m}
      - alertname: RefcacheDatabaseDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {instance: a, job: refcache, severity: critical}
            exp_annotations:
              summary: a cannot reach PostgreSQL.

  - name: a node that keeps losing its lease, but not a starting one or one with the cache off
    interval: 1m
    input_series:
      - {series: 'refcache_caching{job="refcache",instance="a"}', values: 0 1 0 1 0 1 0 1 0 1 1x10}
      - {series: 'refcache_caching{job="refcache",instance="b"}', values: 0 1x20}
      - {series: 'refcache_caching{job="refcache",instance="c"}', values: 0x20}
      - {series: 'refcache_caching_wanted{job="refcache",instance="a"}', values: 1x20}
      - {series: 'refcache_caching_wanted{job="refcache",instance="b"}', values: 1x20}
      - {series: 'refcache_caching_wanted{job="refcache",instance="c"}', values: 0x20}
    alert_rule_test:
      - {alertname: RefcacheNodeNotCaching, eval_time: 4m}
      - {alertname: RefcacheNodeNotCaching, eval_time: 15m}
      - alertname: RefcacheNodeNotCaching
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: a, job: refcache, severity: warning}
            exp_annotations:
              summary: a reads refs from PostgreSQL instead of its cache.

  - name: peers that stay unreachable, but not those of a rolling upgrade
    interval: 1m
    input_series:
      - {series: 'refcache_peers{job="refcache",instance="a",state="unreachable"}', values: 2x20}
      - {series: 'refcache_peers{job="refcache",instance="b",state="unreachable"}', values: 1 1 0 1 0 1 0x10}
      - {series: 'refcache_peers{job="refcache",instance="b",state="reachable"}', values: 2x20}
    alert_rule_test:
      - {alertname: RefcachePeerUnreachable, eval_time: 4m}
      - alertname: RefcachePeerUnreachable
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: a, job: refcache, state: unreachable, severity: warning}
            exp_annotations:
              summary: a cannot reach 2 of its peers.

  - name: stalls that go on, but not those of one crash
    interval: 1m
    input_series:
      - {series: 'refcache_write_stalls_total{job="refcache",instance="a"}', values: 0 1x4 2x4 3x4 4x4}
      - {series: 'refcache_write_stalls_total{job="refcache",instance="b"}', values: 0 32x20}
    alert_rule_test:
      - {alertname: RefcacheWriteStalls, eval_time: 12m}
      - alertname: RefcacheWriteStalls
        eval_time: 17m
        exp_alerts:
          - exp_labels: {instance: a, job: refcache, severity: warning}
            exp_annotations:
              summary: Writes on a keep waiting for a peer's lease to end.

  - name: a single difference, for half an hour, but not a counter that a restart reset
    interval: 1m
    input_series:
      - {series: 'refcache_audit_differences_total{job="refcache",instance="a"}', values: 0 0 0 1x40}
      - {series: 'refcache_audit_differences_total{job="refcache",instance="b"}', values: 3 3 0x40}
    alert_rule_test:
      - {alertname: RefcacheAuditDifference, eval_time: 2m}
      - {alertname: RefcacheAuditDifference, eval_time: 40m}
      - alertname: RefcacheAuditDifference
        eval_time: 3m
        exp_alerts:
          - exp_labels: {instance: a, job: refcache, severity: critical}
            exp_annotations:
              summary: a had cached a ref that differed from the database.

  - name: a ratio below 99.5 %, once for all nodes, even if one has no figure
    interval: 1m
    input_series:
      - {series: 'refcache_database_buffer_hit_ratio{job="refcache",instance="a"}', values: 0.996x19 0.994x20}
      - {series: 'refcache_database_buffer_hit_ratio{job="refcache",instance="b"}', values: 0.996x19 0.994x20}
      - {series: 'refcache_database_buffer_hit_ratio{job="refcache",instance="c"}', values: NaN+0x40}
    alert_rule_test:
      - {alertname: RefcacheBufferHitRatioLow, eval_time: 19m}
      - {alertname: RefcacheBufferHitRatioLow, eval_time: 34m}
      - alertname: RefcacheBufferHitRatioLow
        eval_time: 35m
        exp_alerts:
          - exp_labels: {job: refcache, severity: warning}
            exp_annotations:
              summary: PostgreSQL finds only 99.4% of blocks in its buffer cache.

  - name: usage counts that wait for ten minutes, but not those of a short outage
    interval: 1m
    input_series:
      - {series: 'refcache_usage_waiting{job="refcache",instance="a"}', values: 0 0 70x12 0x10}
      - {series: 'refcache_usage_waiting{job="refcache",instance="b"}', values: 0 0 70x8 0 70x8 0x5}
    alert_rule_test:
      - {alertname: RefcacheUsageWaiting, eval_time: 11m}
      - {alertname: RefcacheUsageWaiting, eval_time: 16m}
      - alertname: RefcacheUsageWaiting
        eval_time: 13m
        exp_alerts:
          - exp_labels: {instance: a, job: refcache, severity: warning}
            exp_annotations:
              summary: a holds 70 usage counts that it could not write.

  - name: a value that stays refused, but not a password that is about to work
    interval: 1m
    input_series:
      - {series: 'refcache_reload_refused{job="refcache",instance="a",kind="rules"}', values: 0 1x20}
      - {series: 'refcache_reload_refused{job="refcache",instance="a",kind="database_credentials"}', values: 0 1x3 0x20}
    alert_rule_test:
      - {alertname: RefcacheReloadRefused, eval_time: 4m}
      - alertname: RefcacheReloadRefused
        eval_time: 12m
        exp_alerts:
          - exp_labels: {instance: a, job: refcache, kind: rules, severity: warning}
            exp_annotations:
              summary: a refuses its new rules, and could not start with them.

  - name: Redis that stays away, but not a failover
    interval: 1m
    input_series:
      - {series: 'refcache_redis_up{job="refcache",instance="a"}', values: 1x9 0x20}
      - {series: 'refcache_redis_up{job="refcache",instance="b"}', values: 1x9 0 1x20}
    alert_rule_test:
      - {alertname: RefcacheRedisDown, eval_time: 14m}
      - alertname: RefcacheRedisDown
        eval_time: 18m
        exp_alerts:
          - exp_labels: {instance: a, job: refcache, severity: warning}
            exp_annotations:
              summary: a works without Redis, which is slow or away.

  - name: a cache that keeps evicting what is read, but not misses by commits or on an idle node
    interval: 1m
    input_series:
      - {series: 'refcache_read_hits_total{job="refcache",instance="a"}', values: 0+900x40}
      - {series: 'refcache_read_misses_total{job="refcache",instance="a",cause="eviction"}', values: 0+100x40}
      - {series: 'refcache_read_hits_total{job="refcache",instance="b"}', values: 0+500x40}
      - {series: 'refcache_read_misses_total{job="refcache",instance="b",cause="commit"}', values: 0+490x40}
      - {series: 'refcache_read_misses_total{job="refcache",instance="b",cause="eviction"}', values: 0+10x40}
      - {series: 'refcache_read_hits_total{job="refcache",instance="c"}', values: 0+1x40}
      - {series: 'refcache_read_misses_total{job="refcache",instance="c",cause="eviction"}', values: 0+1x40}
    alert_rule_test:
      - {alertname: RefcacheCacheTooSmall, eval_time: 10m}
      - alertname: RefcacheCacheTooSmall
        eval_time: 30m
        exp_alerts:
          - exp_labels: {instance: a, job: refcache, severity: warning}
            exp_annotations:
              summary: 10% of reads on a need what its full cache has dropped.

  - name: maintenance that never ran, and then fails once
    interval: 5m
    input_series:
      - {series: 'refcache_maintenance_last_run_seconds{job="refcache",instance="a"}', values: 0x399 120000x49 135000x50}
      - {series: 'refcache_maintenance_last_success_seconds{job="refcache",instance="a"}', values: 0x449 135000x50}
    alert_rule_test:
      - {alertname: RefcacheMaintenanceOverdue, eval_time: 26h}
      - {alertname: RefcacheMaintenanceFailed, eval_time: 32h}
      - alertname: RefcacheMaintenanceOverdue
        eval_time: 32h
        exp_alerts:
          - exp_labels: {job: refcache, severity: warning}
            exp_annotations:
              summary: The daily 'refcache maintain' has not run for over 30 hours.
      - {alertname: RefcacheMaintenanceOverdue, eval_time: 35h}
      - alertname: RefcacheMaintenanceFailed
        eval_time: 35h
        exp_alerts:
          - exp_labels: {job: refcache, severity: warning}
            exp_annotations:
              summary: The last 'refcache maintain' failed.
      - {alertname: RefcacheMaintenanceFailed, eval_time: 39h}
