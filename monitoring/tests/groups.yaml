# Which consumer groups page, and what the page says. Run with: promtool test rules FILE
rule_files: [../recording-rules.yaml, ../alert-rules.yaml]
evaluation_interval: 1m
group_eval_order: [hexskew-gauges, hexskew-skew, hexskew-monitor, hexskew-consumers]

tests:
  - name: a stuck group and a slow one page after 15 minutes, each in its own words
    interval: 1m
    input_series:
      - series: 'h3_partition_skew_group_finding{group="mailer", finding="stuck", step="Look at that record."}'
        values: 1x20
      - series: 'h3_partition_skew_group_partition{group="mailer", topic="push", member="mailer-1"}'
        values: 4x20
      - series: 'h3_partition_skew_group_offset{group="mailer", topic="push", member="mailer-1"}'
        values: 18211000x20
      - series: 'h3_partition_skew_group_lag_seconds{group="mailer", topic="push", member="mailer-1"}'
        values: 60+60x20
      - series: 'h3_partition_skew_group_finding{group="search", finding="too_slow", step="Add members."}'
        values: 1x20
      - series: 'h3_partition_skew_group_partition{group="search", topic="clicks"}'
        values: 0x20
      - series: 'h3_partition_skew_group_lag_seconds{group="search", topic="clicks"}'
        values: 120+15x20
      - series: 'h3_partition_skew_group_lag_trend{group="search", topic="clicks"}'
        values: 1x6 0 -1 1x11
      - series: 'h3_partition_skew_group_members_needed{group="search", topic="clicks"}'
        values: 5x20
    promql_expr_test:
      - expr: count(ALERTS{alertname="ConsumerFallingBehind", alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{}', value: 2}
    alert_rule_test:
      - alertname: ConsumerFallingBehind
        eval_time: 14m
        exp_alerts: []
      - alertname: ConsumerFallingBehind
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical, group: mailer}
            exp_annotations:
              summary: "Group mailer is stuck at offset 18211000, 17m 0s behind, on push partition 4, which member mailer-1 holds."
              description: "Finding: stuck. Look at that record. hexskew why says more."
              runbook_url: /user/runbook.html#consumerfallingbehind
          - exp_labels: {severity: critical, group: search}
            exp_annotations:
              summary: "Group search is 6m 0s behind and falling further, on clicks partition 0."
              description: "Finding: too_slow. Add members. It needs 5 members. hexskew why says more."
              runbook_url: /user/runbook.html#consumerfallingbehind

  - name: no page for a group that catches up, has stopped, or is in the page of a skewed topic
    interval: 1m
    input_series:
      - series: 'h3_partition_skew_stalled{topic="orders"}'
        values: 0x30
      - series: 'h3_partition_skew_group_finding{group="replay", finding="catching_up"}'
        values: 1x30
      - series: 'h3_partition_skew_group_lag_trend{group="replay", topic="orders"}'
        values: -1x30
      - series: 'h3_partition_skew_group_finding{group="console", finding="stopped"}'
        values: 1x30
      - series: 'h3_partition_skew_group_lag_trend{group="console", topic="orders"}'
        values: 1x30
      - series: 'h3_partition_skew_group_finding{group="billing", finding="hot_partition"}'
        values: 1x30
      - series: 'h3_partition_skew_group_lag_trend{group="billing", topic="orders"}'
        values: 1x30
      - series: 'h3_partition_skew_incident_group{group="billing", topic="orders"}'
        values: 1x30
      - series: 'h3_partition_skew_critical{topic="orders"}'
        values: 1x30
    promql_expr_test:
      - expr: count by (alertname, topic, group) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="PartitionSkewCritical", topic="orders"}', value: 1}

  - name: an abandoned group raises nothing, and only an application that has stopped pages for its records
    interval: 1m
    input_series:
      - series: 'h3_partition_skew_stalled{topic="orders"}'
        values: 0x80
      - series: 'h3_partition_skew_group_finding{group="old", finding="abandoned"}'
        values: 1x80
      - series: 'h3_partition_skew_lag_group_stopped{group="old", topic="orders"}'
        values: 1x80
      - series: 'h3_partition_skew_lag_retention_left_seconds{group="old", topic="orders"}'
        values: 0x80
      - series: 'h3_partition_skew_lag_seconds{group="old", topic="orders", partition="0"}'
        values: 9000x80
      - series: 'h3_partition_skew_group_finding{group="app", finding="keeping_up"}'
        values: 1x44 stale
      - series: 'h3_partition_skew_group_finding{group="app", finding="stopped"}'
        values: _x45 1x35
      - series: 'h3_partition_skew_lag_group_stopped{group="app", topic="orders"}'
        values: 0x44 1x35
      - series: 'h3_partition_skew_lag_retention_left_seconds{group="app", topic="orders"}'
        values: 1800x44 1800-60x30
      - series: 'h3_partition_skew_lag_seconds{group="app", topic="orders", partition="0"}'
        values: 0x44 0+60x30
    promql_expr_test:
      - expr: count by (alertname, group) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples:
          - {labels: '{alertname="ConsumerStopped", group="app"}', value: 1}
          - {labels: '{alertname="ConsumerAboutToLoseRecords", group="app"}', value: 1}
