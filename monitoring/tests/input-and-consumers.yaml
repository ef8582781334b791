# Doubtful input and consumer groups, from the short names. Run with: promtool test rules FILE
rule_files: [../recording-rules.yaml, ../alert-rules.yaml]
evaluation_interval: 1m
group_eval_order: [hexskew-gauges, hexskew-skew, hexskew-monitor, hexskew-consumers]

tests:
  - name: a large late share is an alert, also across a stall; a small one is not
    interval: 1m
    input_series:
      - series: 'h3_partition_skew_stalled{topic="rides"}'
        values: 0x60
      - series: 'h3_partition_skew_late{topic="rides"}'
        values: 40x9 NaN NaN 40x30
      - series: 'h3_partition_skew_events{topic="rides"}'
        values: 100x9 NaN NaN 100x30
      - series: 'h3_partition_skew_late{topic="orders"}'
        values: 5x40
      - series: 'h3_partition_skew_events{topic="orders"}'
        values: 100x40
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="SkewTimestampsOutOfOrder", topic="rides"}', value: 1}

  - name: a loss of records is an alert for a while, also across a restart
    interval: 1m
    input_series:
      - series: 'h3_partition_skew_stalled{topic="rides"}'
        values: 0x60
      - series: 'h3_partition_skew_loss_noticed_seconds{topic="rides"}'
        values: NaN NaN 110 110 NaN NaN NaN NaN NaN NaN NaN
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="SkewWindowsIncomplete", topic="rides"}', value: 1}
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: a stopped group is reported as stopped, and not as straggling
    interval: 1m
    input_series:
      - series: 'h3_partition_skew_stalled{topic="rides"}'
        values: 0x60
      - series: 'h3_partition_skew_lag_group_stopped{topic="rides", group="dispatch"}'
        values: 1x30
      - series: 'h3_partition_skew_lag_straggler_share{topic="rides", group="dispatch"}'
        values: 1x30
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="ConsumerStopped", topic="rides"}', value: 1}

  - name: a running group that straggles is an alert
    interval: 1m
    input_series:
      - series: 'h3_partition_skew_stalled{topic="rides"}'
        values: 0x60
      - series: 'h3_partition_skew_lag_group_stopped{topic="rides", group="dispatch"}'
        values: 0x30
      - series: 'h3_partition_skew_lag_straggler_share{topic="rides", group="dispatch"}'
        values: 0.2x4 0.6x30
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 19m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 21m
        exp_samples:
          - {labels: '{alertname="ConsumerStraggling", topic="rides"}', value: 1}

  - name: retention near unread records is an alert; a short retention alone is not
    interval: 1m
    input_series:
      - series: 'h3_partition_skew_stalled{topic="rides"}'
        values: 0x60
      - series: 'h3_partition_skew_lag_retention_left_seconds{topic="rides", group="dispatch"}'
        values: 3900-60x20
      - series: 'h3_partition_skew_lag_seconds{topic="rides", group="dispatch", partition="3"}'
        values: 80000+60x20
      - series: 'h3_partition_skew_lag_retention_left_seconds{topic="brief", group="dispatch"}'
        values: 1790x20
      - series: 'h3_partition_skew_lag_seconds{topic="brief", group="dispatch", partition="0"}'
        values: 10x20
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="ConsumerAboutToLoseRecords", topic="rides"}', value: 1}

  - name: lag that cannot be read is an alert
    interval: 1m
    input_series:
      - series: 'h3_partition_skew_stalled{topic="rides"}'
        values: 0x60
      - series: 'h3_partition_skew_lag_group_stopped{topic="rides", group="dispatch"}'
        values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
    promql_expr_test:
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 29m
        exp_samples: []
      - expr: count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 31m
        exp_samples:
          - {labels: '{alertname="ConsumerLagUnknown", topic="rides"}', value: 1}
