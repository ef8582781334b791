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
      - record: h3_partition_skew_stalled
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_stalled and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_last_window_end_seconds
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_last_window_end_seconds and on (topic, job_id, task_attempt_id) hexskew:newest_attempt)
      - record: h3_partition_skew_loss_noticed_seconds
        expr: max by (kafka_cluster, topic) (flink_taskmanager_job_task_operator_topic_h3_partition_skew_loss_noticed_seconds)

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

      # Consumer groups. Another task of the same job samples them.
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
      # is carried on; while it is absent, the alerts look back a day for it.
      - record: hexskew:firing_known
        expr: h3_partition_skew_firing >= 0 or (last_over_time(hexskew:firing_known[1d]) and h3_partition_skew_stalled)
      - record: hexskew:critical_known
        expr: h3_partition_skew_critical >= 0 or (last_over_time(hexskew:critical_known[1d]) and h3_partition_skew_stalled)
