# What a skew alert says, and the order of topics. Run with: promtool test rules FILE
rule_files: [../recording-rules.yaml, ../alert-rules.yaml]
evaluation_interval: 1m
group_eval_order: [hexskew-gauges, hexskew-skew, hexskew-monitor, hexskew-consumers]

tests:
  - name: partition, cause and consumers change, then the job vanishes, and the labels stay
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 100x9 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 1x9 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_partition{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 3x4 0x4 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_share{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0.52x4 0.48x4 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_ratio{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 6.24x4 5.76x4 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_lagging{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 1x4 0x4 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_lat{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 38.7139x4 NaN NaN NaN NaN NaN stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_lng{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: -9.1394x4 NaN NaN NaN NaN NaN stale
      - series: 'flink_taskmanager_job_task_operator_topic_place_h3_partition_skew_incident_place{topic="rides", job_id="j1", task_attempt_id="a1", place="in Lisbon"}'
        values: 1x4 NaN NaN NaN NaN NaN stale
      - series: 'flink_taskmanager_job_task_operator_topic_group_h3_partition_skew_incident_group{topic="rides", job_id="j1", task_attempt_id="a1", group="dispatch"}'
        values: 1x4 NaN NaN NaN NaN NaN stale
      - series: 'flink_taskmanager_job_task_operator_topic_group_h3_partition_skew_incident_group{topic="rides", job_id="j1", task_attempt_id="a1", group="billing"}'
        values: 1x4 NaN NaN NaN NaN NaN stale
      - series: 'flink_taskmanager_job_task_operator_topic_kind_basis_cause_reason_step_h3_partition_skew_incident_cause{topic="rides", job_id="j1", task_attempt_id="a1", kind="acute", basis="records", cause="hot_cell", reason="one cell is too busy", step="use resolution 9"}'
        values: 1x4 NaN NaN NaN NaN NaN stale
      - series: 'flink_taskmanager_job_task_operator_topic_kind_basis_cause_reason_step_h3_partition_skew_incident_cause{topic="rides", job_id="j1", task_attempt_id="a1", kind="lasting", basis="bytes", cause="large_records", reason="its records are large", step="shrink them"}'
        values: _x5 1x4 stale
      - series: 'h3_partition_skew_group_finding{group="billing", finding="hot_partition", step="split the key"}'
        values: 1x4 stale
      - series: 'h3_partition_skew_group_lag_seconds{group="billing", topic="rides", member="billing-2"}'
        values: 1860x4 stale
      - series: 'h3_partition_skew_group_lag_trend{group="billing", topic="rides", member="billing-2"}'
        values: 1x4 stale
    alert_rule_test:
      - alertname: PartitionSkew
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, topic: rides}
            exp_annotations:
              summary: "Partition 3 of rides takes 52% of the records (6.2× its fair share), because one cell is too busy. The hot cell is in Lisbon."
              description: "Cause: hot_cell. Next step: use resolution 9. Its consumers are falling behind. Group billing (hot_partition) is 31m 0s behind and falling further, on member billing-2. Group dispatch is behind."
              map_url: "https://www.openstreetmap.org/?mlat=38.7139&mlon=-9.1394&zoom=12"
              runbook_url: /user/runbook.html#hot_cell
      - alertname: PartitionSkew
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, topic: rides}
            exp_annotations:
              summary: "Partition 0 of rides keeps taking 48% of the bytes (5.8× its fair share), because its records are large."
              description: "Cause: large_records. Next step: shrink them. Its consumers keep up."
              map_url: ""
              runbook_url: /user/runbook.html#large_records
      - alertname: PartitionSkew
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, topic: rides}
            exp_annotations:
              summary: "Topic rides was skewed when hexskew last reported on it."
              description: "For how it is now, run hexskew scan --topic rides --from 5m."
              map_url: ""
              runbook_url: /user/runbook.html#partitionskew

  - name: a page links to what buys time, and a topic that was fixed says so
    interval: 1m
    input_series:
      - series: 'h3_partition_skew_firing{topic="rides"}'
        values: 1x5
      - series: 'h3_partition_skew_critical{topic="rides"}'
        values: 1x5
      - series: 'h3_partition_skew_incident_cause{topic="rides", kind="lasting", basis="records", cause="hot_key", reason="one key is too busy", step="change the key"}'
        values: 1x5
      - series: 'h3_partition_skew_incident_even_since_seconds{topic="rides"}'
        values: 39600x5
    alert_rule_test:
      - alertname: PartitionSkewCritical
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, topic: rides}
            exp_annotations:
              summary: "Topic rides has been even since 11:00 UTC, and is recovering."
              description: "There is nothing to do. The alert resolves if the topic stays even."
              map_url: ""
              runbook_url: /user/runbook.html#partitionskewcritical

  - name: a topic that is deleted or excluded during its incident alerts no more, even once its gauges are gone
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 100x3 NaN NaN NaN NaN NaN stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 1x3 NaN NaN NaN NaN NaN stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_critical{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 1x3 NaN NaN NaN NaN NaN stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0x3 NaN NaN NaN NaN NaN stale
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - {labels: '{}', value: 2}
      - expr: ALERTS
        eval_time: 7m
        exp_samples: []
      - expr: ALERTS
        eval_time: 20m
        exp_samples: []

  - name: the worst topic comes first, and one that cannot be judged is not called calm
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="paged", job_id="j1", task_attempt_id="a1"}'
        values: 100x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="paged", job_id="j1", task_attempt_id="a1"}'
        values: 0x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="paged", job_id="j1", task_attempt_id="a1"}'
        values: 1x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_critical{topic="paged", job_id="j1", task_attempt_id="a1"}'
        values: 1x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_ratio{topic="paged", job_id="j1", task_attempt_id="a1"}'
        values: 3x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="ticketed", job_id="j1", task_attempt_id="a1"}'
        values: 100x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="ticketed", job_id="j1", task_attempt_id="a1"}'
        values: 0x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="ticketed", job_id="j1", task_attempt_id="a1"}'
        values: 1x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_critical{topic="ticketed", job_id="j1", task_attempt_id="a1"}'
        values: 0x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_ratio{topic="ticketed", job_id="j1", task_attempt_id="a1"}'
        values: 8x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="stalled", job_id="j1", task_attempt_id="a1"}'
        values: 100x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="stalled", job_id="j1", task_attempt_id="a1"}'
        values: 1x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="thin", job_id="j1", task_attempt_id="a1"}'
        values: 100x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="thin", job_id="j1", task_attempt_id="a1"}'
        values: 0x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="thin", job_id="j1", task_attempt_id="a1"}'
        values: 0x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_thin{topic="thin", job_id="j1", task_attempt_id="a1"}'
        values: 1x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_ratio{topic="thin", job_id="j1", task_attempt_id="a1"}'
        values: 12x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="asleep", job_id="j1", task_attempt_id="a1"}'
        values: 100x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="asleep", job_id="j1", task_attempt_id="a1"}'
        values: 0x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="asleep", job_id="j1", task_attempt_id="a1"}'
        values: 0x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_thin{topic="asleep", job_id="j1", task_attempt_id="a1"}'
        values: 1x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_ratio{topic="asleep", job_id="j1", task_attempt_id="a1"}'
        values: 12x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_lasting_ratio{topic="asleep", job_id="j1", task_attempt_id="a1"}'
        values: 1.25x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="calm", job_id="j1", task_attempt_id="a1"}'
        values: 100x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="calm", job_id="j1", task_attempt_id="a1"}'
        values: 0x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="calm", job_id="j1", task_attempt_id="a1"}'
        values: 0x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_thin{topic="calm", job_id="j1", task_attempt_id="a1"}'
        values: 0x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_ratio{topic="calm", job_id="j1", task_attempt_id="a1"}'
        values: 1.5x5
    promql_expr_test:
      - expr: hexskew:order
        eval_time: 2m
        exp_samples:
          - {labels: 'hexskew:order{topic="paged"}', value: 3000003}
          - {labels: 'hexskew:order{topic="ticketed"}', value: 2000008}
          - {labels: 'hexskew:order{topic="stalled"}', value: 1000000}
          - {labels: 'hexskew:order{topic="thin"}', value: 1000000}
          - {labels: 'hexskew:order{topic="calm"}', value: 1.5}
          - {labels: 'hexskew:order{topic="asleep"}', value: 1.25}
