# Alerts on the series of recording-rules.yaml. docs/runbook.md has a section for each.
groups:
  - name: hexskew-skew
    rules:
      # The job has applied its own rule, so these wait no longer. They never look at a score: thin
      # windows score high by chance. keep_firing_for covers the moment in which a restored job
      # replays the windows before its alert.
      - alert: PartitionSkew
        expr: last_over_time(hexskew:firing_known[1d]) == 1
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: Topic {{ $labels.topic }} is skewed. Its record on the alert topic names the partition, the cell and the cause.

      - alert: PartitionSkewCritical
        expr: last_over_time(hexskew:critical_known[1d]) == 1
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: Topic {{ $labels.topic }} is badly skewed, or its consumers are falling behind on the hot partition.

  - name: hexskew-monitor
    rules:
      # Looking back bridges the gaps of a job that keeps restarting.
      - alert: SkewMonitorStalled
        expr: last_over_time(h3_partition_skew_stalled[5m]) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: hexskew publishes no windows of topic {{ $labels.topic }}, so its skew is unknown.

      # A topic is missed for a day. After that, and before the first job, only the lack of all shows.
      - alert: SkewMonitorAbsent
        expr: last_over_time(h3_partition_skew_stalled[1d]) unless last_over_time(h3_partition_skew_stalled[5m])
        labels:
          severity: warning
        annotations:
          summary: No hexskew job has reported on topic {{ $labels.topic }} for five minutes.

      - alert: SkewMonitorMissing
        expr: absent_over_time(h3_partition_skew_stalled[1d])
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Prometheus knows of no hexskew job at all.

      # A whole day, because nights are thin on most topics.
      - alert: SkewNeverJudged
        expr: |
          min_over_time(h3_partition_skew_thin[1d]) == 1
            and max_over_time(h3_partition_skew_events[1d]) > 0
            and present_over_time(h3_partition_skew_thin[1d] offset 1d)
        labels:
          severity: warning
        annotations:
          summary: Topic {{ $labels.topic }} has traffic, but no window of the last day had enough events to be judged.

      - alert: SkewTimestampsOutOfOrder
        expr: |
          sum_over_time((h3_partition_skew_late >= 0)[30m:1m])
            / sum_over_time((h3_partition_skew_events >= 0)[30m:1m]) > 0.05
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ $value | humanizePercentage }} of the records of topic {{ $labels.topic }} come after their window has closed, so its scores may mislead.'

      - alert: SkewWindowsIncomplete
        expr: time() - max_over_time(h3_partition_skew_loss_noticed_seconds[15m]) < 900
        labels:
          severity: warning
        annotations:
          summary: Records of topic {{ $labels.topic }} were deleted before hexskew had counted them, and their windows were not judged.

  - name: hexskew-consumers
    rules:
      - alert: ConsumerStopped
        expr: h3_partition_skew_lag_group_stopped == 1
        for: 5m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Group {{ $labels.group }} has stopped on every partition of topic {{ $labels.topic }}. This is not skew.

      - alert: ConsumerStraggling
        expr: h3_partition_skew_lag_straggler_share > 0.2 and h3_partition_skew_lag_group_stopped == 0
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Group {{ $labels.group }} is running, but keeps falling behind on part of topic {{ $labels.topic }}.

      # A group that keeps up has almost all of the retention left, however short that is.
      - alert: ConsumerAboutToLoseRecords
        expr: |
          h3_partition_skew_lag_retention_left_seconds < 3600
            and h3_partition_skew_lag_retention_left_seconds
              < max without (partition) (h3_partition_skew_lag_seconds)
        for: 2m
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: Within the hour, retention will delete records of topic {{ $labels.topic }} that group {{ $labels.group }} has not read.

      # Only NaN differs from itself.
      - alert: ConsumerLagUnknown
        expr: h3_partition_skew_lag_group_stopped != h3_partition_skew_lag_group_stopped
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: hexskew cannot tell the lag of group {{ $labels.group }} on topic {{ $labels.topic }}.
