# Alerts on the series of recording-rules.yaml. docs/runbook.md has a section for each.
#
# Each runbook_url points at the copy that Prometheus serves with --web.user-assets=docs. To link to
# another copy, replace "{{ $externalURL }}/user/" throughout.
groups:
  - name: hexskew-skew
    rules:
      # The job has applied its own rule, so these never look at a score: thin windows score high by
      # chance. They wait for one more scrape, since the first may have caught an incident's gauges
      # half set. keep_firing_for covers the moment in which a restored job replays the windows
      # before its alert.
      #
      # Whatever can change during an incident is an annotation: a new label would be a new alert.
      - alert: PartitionSkew
        expr: last_over_time(hexskew:firing_known[1d]) == 1
        for: 15s
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations: &incident
          summary: |-
            {{- $of := printf "{kafka_cluster=%q, topic=%q}" $labels.kafka_cluster $labels.topic -}}
            {{- with printf "h3_partition_skew_incident_cause%s == 1" $of | query -}}
              {{- $cause := first . -}}
              Partition {{ range printf "h3_partition_skew_incident_partition%s" $of | query }}{{ value . }}{{ end }} of {{ $labels.topic }}
              {{- if eq (label "kind" $cause) "lasting" }} keeps taking{{ else }} takes{{ end }}
              {{- range printf "100 * h3_partition_skew_incident_share%s" $of | query }} {{ value . | printf "%.0f" }}%{{ end }} of the {{ label "basis" $cause }}
              {{- range printf "h3_partition_skew_incident_ratio%s" $of | query }} ({{ value . | printf "%.1f" }}× its fair share){{ end }}
              {{- with label "reason" $cause }}, because {{ . }}{{ end }}.
              {{- range printf "h3_partition_skew_incident_place%s == 1" $of | query }} The hot cell is {{ label "place" . }}.{{ end }}
            {{- else -}}
              Topic {{ $labels.topic }} was skewed when hexskew last reported on it.
            {{- end }}
          description: |-
            {{- $of := printf "{kafka_cluster=%q, topic=%q}" $labels.kafka_cluster $labels.topic -}}
            {{- with printf "h3_partition_skew_incident_cause%s == 1" $of | query -}}
              Cause: {{ first . | label "cause" }}. Next step: {{ first . | label "step" }}.
              {{- with printf "h3_partition_skew_incident_lagging%s >= 0" $of | query }}
                {{- if eq (first . | value) 0.0 }} Its consumers keep up.
                {{- else }} Its consumers are falling behind
                  {{- range $i, $group := printf "h3_partition_skew_incident_group%s == 1" $of | query | sortByLabel "group" }}{{ if $i }},{{ else }}:{{ end }} group {{ label "group" $group }}{{ end }}.
                {{- end }}
              {{- else }} Whether consumers suffer is not known.
              {{- end }}
            {{- else -}}
              For how it is now, run hexskew scan --topic {{ $labels.topic }} --from 5m.
            {{- end }}
          map_url: |-
            {{- $of := printf "{kafka_cluster=%q, topic=%q}" $labels.kafka_cluster $labels.topic -}}
            {{- range $lat := printf "h3_partition_skew_incident_lat%s >= -90" $of | query }}
              {{- range $lng := printf "h3_partition_skew_incident_lng%s >= -180" $of | query }}
                {{- printf "https://www.openstreetmap.org/?mlat=%.4f&mlon=%.4f&zoom=12" (value $lat) (value $lng) }}
              {{- end }}
            {{- end }}
          runbook_url: |-
            {{- $of := printf "{kafka_cluster=%q, topic=%q}" $labels.kafka_cluster $labels.topic -}}
            {{ $externalURL }}/user/runbook.md#
            {{- with printf "h3_partition_skew_incident_cause%s == 1" $of | query }}{{ first . | label "cause" }}{{ else }}partitionskew{{ end }}

      - alert: PartitionSkewCritical
        expr: last_over_time(hexskew:critical_known[1d]) == 1
        for: 15s
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations: *incident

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
          runbook_url: '{{ $externalURL }}/user/runbook.md#skewmonitorstalled'

      # A topic is missed for a day. After that, and before the first job, only the lack of all shows.
      - alert: SkewMonitorAbsent
        expr: last_over_time(h3_partition_skew_stalled[1d]) >= 0 unless last_over_time(h3_partition_skew_stalled[5m])
        labels:
          severity: warning
        annotations:
          summary: No hexskew job has reported on topic {{ $labels.topic }} for five minutes.
          runbook_url: '{{ $externalURL }}/user/runbook.md#skewmonitorabsent'

      - alert: SkewMonitorMissing
        expr: absent_over_time(h3_partition_skew_stalled[1d])
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Prometheus knows of no hexskew job at all.
          runbook_url: '{{ $externalURL }}/user/runbook.md#skewmonitormissing'

      # A whole day, because nights are thin on most topics. The lasting test can judge thin windows.
      - alert: SkewNeverJudged
        expr: |
          min_over_time(h3_partition_skew_thin[1d]) == 1
            and max_over_time(h3_partition_skew_events[1d]) > 0
            and present_over_time(h3_partition_skew_thin[1d] offset 1d)
            unless h3_partition_skew_lasting_ratio >= 0
        labels:
          severity: warning
        annotations:
          summary: Topic {{ $labels.topic }} has traffic, but no window of the last day had enough events to be judged.
          runbook_url: '{{ $externalURL }}/user/runbook.md#skewneverjudged'

      - alert: SkewTimestampsOutOfOrder
        expr: |
          sum_over_time((h3_partition_skew_late >= 0)[30m:1m])
            / sum_over_time((h3_partition_skew_events >= 0)[30m:1m]) > 0.05
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ $value | humanizePercentage }} of the records of topic {{ $labels.topic }} come after their window has closed, so its scores may mislead.'
          runbook_url: '{{ $externalURL }}/user/runbook.md#skewtimestampsoutoforder'

      - alert: SkewWindowsIncomplete
        expr: time() - max_over_time(h3_partition_skew_loss_noticed_seconds[15m]) < 900
        labels:
          severity: warning
        annotations:
          summary: Records of topic {{ $labels.topic }} were deleted before hexskew had counted them, and their windows were not judged.
          runbook_url: '{{ $externalURL }}/user/runbook.md#skewwindowsincomplete'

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
          runbook_url: '{{ $externalURL }}/user/runbook.md#consumerstopped'

      - alert: ConsumerStraggling
        expr: h3_partition_skew_lag_straggler_share > 0.2 and h3_partition_skew_lag_group_stopped == 0
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Group {{ $labels.group }} is running, but keeps falling behind on part of topic {{ $labels.topic }}.
          runbook_url: '{{ $externalURL }}/user/runbook.md#consumerstraggling'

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
          runbook_url: '{{ $externalURL }}/user/runbook.md#consumerabouttoloserecords'

      # Only NaN differs from itself.
      - alert: ConsumerLagUnknown
        expr: h3_partition_skew_lag_group_stopped != h3_partition_skew_lag_group_stopped
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: hexskew cannot tell the lag of group {{ $labels.group }} on topic {{ $labels.topic }}.
          runbook_url: '{{ $externalURL }}/user/runbook.md#consumerlagunknown'
