# Restarts, stalls and absences, from the series as Flink names them. Run with: promtool test rules FILE
rule_files: [../recording-rules.yaml, ../alert-rules.yaml]
evaluation_interval: 1m
group_eval_order: [hexskew-gauges, hexskew-skew, hexskew-monitor, hexskew-consumers]

tests:
  - name: a dead attempt that lingers gives no second series, and no old verdict
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 100x20
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_cov{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 1.7x20
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 1x20
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a2"}'
        values: _x5 400x15
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_cov{topic="rides", job_id="j1", task_attempt_id="a2"}'
        values: _x5 0.2x15
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="rides", job_id="j1", task_attempt_id="a2"}'
        values: _x5 0x15
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j2", task_attempt_id="a3"}'
        values: _x5 NaN NaN NaN NaN NaN
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_cov{topic="rides", job_id="j2", task_attempt_id="a3"}'
        values: _x5 NaN NaN NaN NaN NaN
    promql_expr_test:
      - expr: h3_partition_skew_cov
        eval_time: 4m
        exp_samples:
          - {labels: 'h3_partition_skew_cov{topic="rides"}', value: 1.7}
      - expr: h3_partition_skew_cov
        eval_time: 6m
        exp_samples:
          - {labels: 'h3_partition_skew_cov{topic="rides"}', value: 0.2}
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="PartitionSkew", topic="rides"}', value: 1}
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples: []

  - name: two clusters that share a topic name stay apart
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1", kafka_cluster="eu"}'
        values: 100x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_cov{topic="rides", job_id="j1", task_attempt_id="a1", kafka_cluster="eu"}'
        values: 1.7x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j2", task_attempt_id="a2", kafka_cluster="us"}'
        values: 400x5
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_cov{topic="rides", job_id="j2", task_attempt_id="a2", kafka_cluster="us"}'
        values: 0.2x5
    promql_expr_test:
      - expr: h3_partition_skew_cov
        eval_time: 4m
        exp_samples:
          - {labels: 'h3_partition_skew_cov{topic="rides", kafka_cluster="eu"}', value: 1.7}
          - {labels: 'h3_partition_skew_cov{topic="rides", kafka_cluster="us"}', value: 0.2}

  - name: a skew alert is unbroken by a stall, an absence and a replay, and resolves when the job says so
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 100x19 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0 0 1 1 1 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0x4 1x14 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a2"}'
        values: _x60 400x20
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="rides", job_id="j1", task_attempt_id="a2"}'
        values: _x60 NaN 0 1x7 0x10
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="rides", job_id="j1", task_attempt_id="a2"}'
        values: _x60 1 0x19
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="PartitionSkew", topic="rides"}', value: 1}
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 19m
        exp_samples:
          - {labels: '{alertname="PartitionSkew", topic="rides"}', value: 1}
          - {labels: '{alertname="SkewMonitorStalled", topic="rides"}', value: 1}
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 59m
        exp_samples:
          - {labels: '{alertname="PartitionSkew", topic="rides"}', value: 1}
          - {labels: '{alertname="SkewMonitorAbsent", topic="rides"}', value: 1}
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 69m
        exp_samples:
          - {labels: '{alertname="PartitionSkew", topic="rides"}', value: 1}
      - expr: count_over_time(ALERTS{alertname="PartitionSkew", alertstate="firing"}[2h])
        eval_time: 69m
        exp_samples:
          - {labels: '{alertname="PartitionSkew", alertstate="firing", severity="warning", topic="rides"}', value: 67}
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 73m
        exp_samples: []

  - name: a calm topic that stalls, with a high score before, raises no skew alert
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 100x20
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_cov{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 3x4 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0x4 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0x4 1x15
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 14m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="SkewMonitorStalled", topic="rides"}', value: 1}

  - name: an escalation adds the critical alert and leaves the warning
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 100x10
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 1x10
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_critical{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0x4 1 1 NaN NaN NaN NaN
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0x6 1x3
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="PartitionSkew", topic="rides"}', value: 1}
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="PartitionSkew", topic="rides"}', value: 1}
          - {labels: '{alertname="PartitionSkewCritical", topic="rides"}', value: 1}

  - name: a job that keeps restarting counts as stalled
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 100 stale _ 100 stale _ 100 stale _ 100 stale _ 100 stale _ 100 stale _
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 1 stale _ 1 stale _ 1 stale _ 1 stale _ 1 stale _ 1 stale _
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 14m
        exp_samples:
          - {labels: '{alertname="SkewMonitorStalled", topic="rides"}', value: 1}

  - name: a restart of two minutes raises nothing
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 100x4 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0x4 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a2"}'
        values: _x7 400x20
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="rides", job_id="j1", task_attempt_id="a2"}'
        values: _x7 1 0x19
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[1h])
        eval_time: 25m
        exp_samples: []

  - name: no job at all is an alert
    interval: 1m
    input_series:
      - series: up
        values: 0x20
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="SkewMonitorMissing"}', value: 1}
