# Gives hexskew's gauges their short names, with one series for each topic. docs/metrics.md says
# what they mean.
#
# Flink labels a gauge with its job, task manager and attempt, so each restart begins new series, and
# those of the last attempt can linger. These rules keep the attempt that has the newest window.
#
# kafka_cluster is optional: put it on the scrape targets where two clusters share a topic name.
groups:
  - name: hexskew-gauges
    rules:
      - record: hexskew:newest_attempt
        expr: topk by (kafka_cluster, topic) (1, flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds)

      # The last window.
      - record: h3_partition_skew_cov
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_cov and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_gini
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_gini and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_ratio
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_ratio and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_disparity
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_disparity and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_bytes_cov
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_bytes_cov and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_bytes_ratio
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_bytes_ratio and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_top_cell_share
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_top_cell_share and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_top_key_share
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_top_key_share and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_events
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_events and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_active_cells
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_active_cells and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_unkeyed
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_unkeyed and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_late
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_late and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_thin
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_thin and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incomplete
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_incomplete and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_hot_partition
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_hot_partition and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)

      # The alert rule, and the monitor itself.
      - record: h3_partition_skew_streak
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_streak and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_firing
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_firing and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_critical
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_critical and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_lagging
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_lagging and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_lasting_ratio
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_lasting_ratio and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_lasting_bytes_ratio
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_lasting_bytes_ratio and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_stalled
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_last_window_end_seconds
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_loss_noticed_seconds
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_loss_noticed_seconds)
      - record: h3_partition_skew_fetched_bytes
        expr: sum by (kafka_cluster, job_id) (flink_taskmanager_job_task_operator_h3_partition_skew_fetched_bytes)

      # The open incident.
      - record: h3_partition_skew_incident_since_seconds
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_since_seconds and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incident_even_since_seconds
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_even_since_seconds and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incident_partition
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_partition and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incident_share
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_share and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incident_ratio
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_ratio and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incident_lagging
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_lagging and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incident_lat
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_lat and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incident_lng
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_incident_lng and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incident_cause
        expr: max by (kafka_cluster, topic, kind, basis, cause, reason, step) (flink_taskmanager_job_task_operator_topic_kind_basis_cause_reason_step_h3_partition_skew_incident_cause and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incident_place
        expr: max by (kafka_cluster, topic, place) (flink_taskmanager_job_task_operator_topic_place_h3_partition_skew_incident_place and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_incident_group
        expr: max by (kafka_cluster, topic, group) (flink_taskmanager_job_task_operator_topic_group_h3_partition_skew_incident_group and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)

      # Partitions.
      - record: h3_partition_skew_partition_rate
        expr: max by (kafka_cluster, topic, partition) (flink_taskmanager_job_task_operator_topic_partition_h3_partition_skew_partition_rate and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)

      # The busiest cells.
      - record: h3_partition_skew_cell_share
        expr: max by (kafka_cluster, topic, rank) (flink_taskmanager_job_task_operator_topic_rank_h3_partition_skew_cell_share and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_cell_lat
        expr: max by (kafka_cluster, topic, rank) (flink_taskmanager_job_task_operator_topic_rank_h3_partition_skew_cell_lat and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_cell_lng
        expr: max by (kafka_cluster, topic, rank) (flink_taskmanager_job_task_operator_topic_rank_h3_partition_skew_cell_lng and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_cell_partition
        expr: max by (kafka_cluster, topic, rank) (flink_taskmanager_job_task_operator_topic_rank_h3_partition_skew_cell_partition and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)

      # Consumer groups, over all of their topics. Another task of the same job samples them.
      - record: h3_partition_skew_group_finding
        expr: max by (kafka_cluster, group, finding, step) (flink_taskmanager_job_task_operator_group_finding_step_h3_partition_skew_group_finding and on (job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_group_partition
        expr: max by (kafka_cluster, group, topic, member) (flink_taskmanager_job_task_operator_group_topic_member_h3_partition_skew_group_partition and on (job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_group_offset
        expr: max by (kafka_cluster, group, topic, member) (flink_taskmanager_job_task_operator_group_topic_member_h3_partition_skew_group_offset and on (job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_group_lag_seconds
        expr: max by (kafka_cluster, group, topic, member) (flink_taskmanager_job_task_operator_group_topic_member_h3_partition_skew_group_lag_seconds and on (job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_group_lag_trend
        expr: max by (kafka_cluster, group, topic, member) (flink_taskmanager_job_task_operator_group_topic_member_h3_partition_skew_group_lag_trend and on (job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_group_members_needed
        expr: max by (kafka_cluster, group, topic, member) (flink_taskmanager_job_task_operator_group_topic_member_h3_partition_skew_group_members_needed and on (job_id) hexskew:newest_attempt)
      - record: hexskew:group_running
        expr: count by (kafka_cluster, group) (h3_partition_skew_group_finding{finding!~"stopped|abandoned"} == 1)
      - record: hexskew:group_trend
        expr: max by (kafka_cluster, group) (h3_partition_skew_group_lag_trend >= -1)
      # Half an hour of the last day tells an application from a console consumer.
      - record: hexskew:group_ran
        expr: count_over_time(hexskew:group_running[1d:5m]) > 6

      # Consumer groups, by topic.
      - record: h3_partition_skew_lag_skew
        expr: max by (kafka_cluster, topic, group) (flink_taskmanager_job_task_operator_topic_group_h3_partition_skew_lag_skew and on (topic, job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_lag_straggler_share
        expr: max by (kafka_cluster, topic, group) (flink_taskmanager_job_task_operator_topic_group_h3_partition_skew_lag_straggler_share and on (topic, job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_lag_recovery_half_life_seconds
        expr: max by (kafka_cluster, topic, group) (flink_taskmanager_job_task_operator_topic_group_h3_partition_skew_lag_recovery_half_life_seconds and on (topic, job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_lag_retention_left_seconds
        expr: max by (kafka_cluster, topic, group) (flink_taskmanager_job_task_operator_topic_group_h3_partition_skew_lag_retention_left_seconds and on (topic, job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_lag_group_stopped
        expr: max by (kafka_cluster, topic, group) (flink_taskmanager_job_task_operator_topic_group_h3_partition_skew_lag_group_stopped and on (topic, job_id) hexskew:newest_attempt)

      # Consumer groups, by partition.
      - record: h3_partition_skew_lag_records
        expr: max by (kafka_cluster, topic, group, partition) (flink_taskmanager_job_task_operator_topic_group_partition_h3_partition_skew_lag_records and on (topic, job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_lag_seconds
        expr: max by (kafka_cluster, topic, group, partition) (flink_taskmanager_job_task_operator_topic_group_partition_h3_partition_skew_lag_seconds and on (topic, job_id) hexskew:newest_attempt)
      - record: h3_partition_skew_lag_straggling
        expr: max by (kafka_cluster, topic, group, partition) (flink_taskmanager_job_task_operator_topic_group_partition_h3_partition_skew_lag_straggling and on (topic, job_id) hexskew:newest_attempt)

      # The last verdict that was known. "x >= 0" drops NaN. While the monitor is stalled the verdict
      # is carried on; while it is absent, the alerts look back a day for it. Even "stalled" is NaN,
      # and so differs from itself, in the last two minutes of a topic that is deleted or excluded.
      - record: hexskew:retired
        expr: count by (kafka_cluster, topic) (h3_partition_skew_stalled != h3_partition_skew_stalled)
      - record: hexskew:firing_known
        expr: h3_partition_skew_firing >= 0 or 0 * hexskew:retired or (last_over_time(hexskew:firing_known[1d]) and h3_partition_skew_stalled)
      - record: hexskew:critical_known
        expr: h3_partition_skew_critical >= 0 or 0 * hexskew:retired or (last_over_time(hexskew:critical_known[1d]) and h3_partition_skew_stalled)

      # For the dashboard: 3 critical, 2 warning, 1 no verdict, 0 no alert.
      - record: hexskew:state
        expr: |
          3 * (hexskew:critical_known == 1)
            or 2 * (hexskew:firing_known == 1)
            or h3_partition_skew_stalled == 1
            or h3_partition_skew_incomplete == 1
            or (h3_partition_skew_thin == 1 unless h3_partition_skew_lasting_ratio >= 0)
            or h3_partition_skew_stalled == 0
      # Worst first is by state, then by ratio. A thin window's ratio is chance.
      - record: hexskew:order
        expr: |
          1e6 * hexskew:state + (
            h3_partition_skew_incident_ratio >= 0
              or (h3_partition_skew_ratio >= 0 and h3_partition_skew_thin == 0)
              or h3_partition_skew_lasting_ratio >= 0
              or 0 * hexskew:state
          )
