# What takes a day or more. Run with: promtool test rules FILE
rule_files: [../recording-rules.yaml, ../alert-rules.yaml]
evaluation_interval: 5m
group_eval_order: [hexskew-gauges, hexskew-skew, hexskew-monitor, hexskew-consumers]

tests:
  - name: a stall of days holds the skew alert
    interval: 5m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 100x600
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 1 NaN
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0 1x600
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 49h
        exp_samples:
          - {labels: '{alertname="PartitionSkew", topic="rides"}', value: 1}
          - {labels: '{alertname="SkewMonitorStalled", topic="rides"}', value: 1}

  - name: a retired topic is forgotten after a day
    interval: 5m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 100 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 1 stale
      - series: 'flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled{topic="rides", job_id="j1", task_attempt_id="a1"}'
        values: 0 stale
      - series: 'h3_partition_skew_stalled{topic="orders"}'
        values: 0x320
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 23h
        exp_samples:
          - {labels: '{alertname="PartitionSkew", topic="rides"}', value: 1}
          - {labels: '{alertname="SkewMonitorAbsent", topic="rides"}', value: 1}
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 25h
        exp_samples: []

  - name: traffic that is never judged is an alert; thin nights and silence are not
    interval: 5m
    input_series:
      - series: 'h3_partition_skew_stalled{topic="rides"}'
        values: 0x320
      - series: 'h3_partition_skew_thin{topic="rides"}'
        values: 1x320
      - series: 'h3_partition_skew_events{topic="rides"}'
        values: 12x320
      - series: 'h3_partition_skew_thin{topic="nightly"}'
        values: 1x100 0 1x219
      - series: 'h3_partition_skew_events{topic="nightly"}'
        values: 12x320
      - series: 'h3_partition_skew_thin{topic="silent"}'
        values: 1x320
      - series: 'h3_partition_skew_events{topic="silent"}'
        values: 0x320
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 23h
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 25h
        exp_samples:
          - {labels: '{alertname="SkewNeverJudged", topic="rides"}', value: 1}
