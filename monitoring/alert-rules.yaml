# Alerts on the series of recording-rules.yaml. The runbook has a section for each.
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
        annotations:
          summary: &summary |-
            {{- $of := printf "{kafka_cluster=%q, topic=%q}" $labels.kafka_cluster $labels.topic -}}
            {{- with printf "h3_partition_skew_incident_even_since_seconds%s > 0" $of | query -}}
              Topic {{ $labels.topic }} has been even since {{ (first . | value | toTime).Format "15:04" }} UTC, and is recovering.
            {{- else }}{{ with printf "h3_partition_skew_incident_cause%s == 1" $of | query -}}
              {{- $cause := first . -}}
              Partition {{ range printf "h3_partition_skew_incident_partition%s" $of | query }}{{ value . }}{{ end }} of {{ $labels.topic }}
              {{- if eq (label "kind" $cause) "lasting" }} keeps taking{{ else }} takes{{ end }}
              {{- range printf "100 * h3_partition_skew_incident_share%s" $of | query }} {{ value . | printf "%.0f" }}%{{ end }} of the {{ label "basis" $cause }}
              {{- range printf "h3_partition_skew_incident_ratio%s" $of | query }} ({{ value . | printf "%.1f" }}× its fair share){{ end }}
              {{- with label "reason" $cause }}, because {{ . }}{{ end }}.
              {{- range printf "h3_partition_skew_incident_place%s == 1" $of | query }} The hot cell is {{ label "place" . }}.{{ end }}
            {{- else -}}
              Topic {{ $labels.topic }} was skewed when hexskew last reported on it.
            {{- end }}{{ end }}
          description: &description |-
            {{- $of := printf "{kafka_cluster=%q, topic=%q}" $labels.kafka_cluster $labels.topic -}}
            {{- if printf "h3_partition_skew_incident_even_since_seconds%s > 0" $of | query -}}
              There is nothing to do. The alert resolves if the topic stays even.
            {{- else }}{{ with printf "h3_partition_skew_incident_cause%s == 1" $of | query -}}
              Cause: {{ first . | label "cause" }}. Next step: {{ first . | label "step" }}.
              {{- with printf "h3_partition_skew_incident_lagging%s >= 0" $of | query }}
                {{- if eq (first . | value) 0.0 }} Its consumers keep up.
                {{- else }} Its consumers are falling behind.
                  {{- range printf "h3_partition_skew_incident_group%s == 1" $of | query | sortByLabel "group" }}
                    {{- $group := printf "{kafka_cluster=%q, group=%q}" $labels.kafka_cluster (label "group" .) }} Group {{ label "group" . }}
                    {{- range printf "h3_partition_skew_group_finding%s == 1" $group | query }} ({{ label "finding" . }}){{ end }} is
                    {{- range printf "round(h3_partition_skew_group_lag_seconds%s >= 0)" $group | query }} {{ value . | humanizeDuration }}{{ end }} behind
                    {{- range printf "h3_partition_skew_group_lag_trend%s >= -1" $group | query }}
                      {{- if gt (value .) 0.0 }} and falling further{{ else if lt (value .) 0.0 }} and catching up{{ else }} and not catching up{{ end }}
                      {{- with label "member" . }}, on member {{ . }}{{ end }}
                    {{- end }}.
                  {{- end }}
                {{- end }}
              {{- else }} Whether consumers suffer is not known.
              {{- end }}
            {{- else -}}
              For how it is now, run hexskew scan --topic {{ $labels.topic }} --from 5m.
            {{- end }}{{ end }}
          map_url: &map |-
            {{- $of := printf "{kafka_cluster=%q, topic=%q}" $labels.kafka_cluster $labels.topic -}}
            {{- range $lat := printf "h3_partition_skew_incident_lat%s >= -90" $of | query }}
              {{- range $lng := printf "h3_partition_skew_incident_lng%s >= -180" $of | query }}
                {{- printf "https://www.openstreetmap.org/?mlat=%.4f&mlon=%.4f&zoom=12" (value $lat) (value $lng) }}
              {{- end }}
            {{- end }}
          runbook_url: |-
            {{- $of := printf "{kafka_cluster=%q, topic=%q}" $labels.kafka_cluster $labels.topic -}}
            {{ $externalURL }}/user/runbook.html#
            {{- with printf "h3_partition_skew_incident_cause%s == 1" $of | query }}{{ first . | label "cause" }}{{ else }}partitionskew{{ end }}

      - alert: PartitionSkewCritical
        expr: last_over_time(hexskew:critical_known[1d]) == 1
        for: 15s
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: *summary
          description: *description
          map_url: *map
          runbook_url: '{{ $externalURL }}/user/runbook.html#partitionskewcritical'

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
          runbook_url: '{{ $externalURL }}/user/runbook.html#skewmonitorstalled'

      # A topic is missed for a day. After that, and before the first job, only the lack of all shows.
      - alert: SkewMonitorAbsent
        expr: last_over_time(h3_partition_skew_stalled[1d]) >= 0 unless last_over_time(h3_partition_skew_stalled[5m])
        labels:
          severity: warning
        annotations:
          summary: No hexskew job has reported on topic {{ $labels.topic }} for five minutes.
          runbook_url: '{{ $externalURL }}/user/runbook.html#skewmonitorabsent'

      - alert: SkewMonitorMissing
        expr: absent_over_time(h3_partition_skew_stalled[1d])
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Prometheus knows of no hexskew job at all.
          runbook_url: '{{ $externalURL }}/user/runbook.html#skewmonitormissing'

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
          runbook_url: '{{ $externalURL }}/user/runbook.html#skewneverjudged'

      - alert: SkewTimestampsOutOfOrder
        expr: |
          sum_over_time((h3_partition_skew_late >= 0)[30m:1m])
            / sum_over_time((h3_partition_skew_events >= 0)[30m:1m]) > 0.05
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ $value | humanizePercentage }} of the records of topic {{ $labels.topic }} come after their window has closed, so its scores may mislead.'
          runbook_url: '{{ $externalURL }}/user/runbook.html#skewtimestampsoutoforder'

      - alert: SkewWindowsIncomplete
        expr: time() - max_over_time(h3_partition_skew_loss_noticed_seconds[15m]) < 900
        labels:
          severity: warning
        annotations:
          summary: Records of topic {{ $labels.topic }} were deleted before hexskew had counted them, and their windows were not judged.
          runbook_url: '{{ $externalURL }}/user/runbook.html#skewwindowsincomplete'

  - name: hexskew-consumers
    rules:
      # One alert for a group, whichever of its topics is worst. The mean keeps one good sample from
      # starting the wait anew. Where skew is why it falls behind, that topic's page has told of it.
      - alert: ConsumerFallingBehind
        expr: |
          count by (kafka_cluster, group) (h3_partition_skew_group_finding{finding="stuck"} == 1)
            or (
              avg_over_time(hexskew:group_trend[5m]) > 0 and hexskew:group_trend and hexskew:group_running
                unless on (kafka_cluster, group)
                  (h3_partition_skew_incident_group == 1 and on (kafka_cluster, topic) hexskew:critical_known == 1)
            )
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: &behind |-
            {{- $of := printf "{kafka_cluster=%q, group=%q}" $labels.kafka_cluster $labels.group -}}
            Group {{ $labels.group }} is
            {{- with printf "h3_partition_skew_group_partition%s >= 0" $of | query }}
              {{- $worst := first . }}
              {{- if printf "h3_partition_skew_group_finding{kafka_cluster=%q, group=%q, finding='stuck'} == 1" $labels.kafka_cluster $labels.group | query }} stuck
                {{- range printf "h3_partition_skew_group_offset%s >= 0" $of | query }} at offset {{ value . | printf "%.0f" }}{{ end }},
              {{- end }}
              {{- range printf "round(h3_partition_skew_group_lag_seconds%s >= 0)" $of | query }} {{ value . | humanizeDuration }}{{ end }} behind
              {{- range printf "h3_partition_skew_group_lag_trend%s >= -1" $of | query }}
                {{- if gt (value .) 0.0 }} and falling further{{ else if lt (value .) 0.0 }} and catching up{{ else }} and not catching up{{ end }}
              {{- end }}, on {{ label "topic" $worst }} partition {{ value $worst }}
              {{- with label "member" $worst }}, which member {{ . }} holds{{ end }}.
            {{- else }} not behind at the moment, or its lag cannot be read.
            {{- end }}
          description: &step |-
            {{- $of := printf "{kafka_cluster=%q, group=%q}" $labels.kafka_cluster $labels.group -}}
            {{- range printf "h3_partition_skew_group_finding%s == 1" $of | query -}}
              Finding: {{ label "finding" . }}. {{ label "step" . }}
              {{- range printf "h3_partition_skew_group_members_needed%s > 0" $of | query }} It needs {{ value . }} members.{{ end }}
              {{- " " }}
            {{- end -}}
            hexskew why says more.
          runbook_url: '{{ $externalURL }}/user/runbook.html#consumerfallingbehind'

      # A group that nobody starts again is abandoned after a day, and this ends.
      - alert: ConsumerStopped
        expr: |
          h3_partition_skew_lag_group_stopped == 1
            unless on (kafka_cluster, group)
              (h3_partition_skew_group_finding{finding="abandoned"} unless on (kafka_cluster, group) hexskew:group_ran)
        for: 5m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Group {{ $labels.group }} has stopped on every partition of topic {{ $labels.topic }}. This is not skew.
          description: *step
          runbook_url: '{{ $externalURL }}/user/runbook.html#consumerstopped'

      - alert: ConsumerStraggling
        expr: h3_partition_skew_lag_straggler_share > 0.2 and h3_partition_skew_lag_group_stopped == 0
        for: 15m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: *behind
          description: *step
          runbook_url: '{{ $externalURL }}/user/runbook.html#consumerstraggling'

      # A group that keeps up has almost all of the retention left, however short that is. A console
      # consumer that was left behind hurts nobody.
      - alert: ConsumerAboutToLoseRecords
        expr: |
          h3_partition_skew_lag_retention_left_seconds < 3600
            and h3_partition_skew_lag_retention_left_seconds
              < max without (partition) (h3_partition_skew_lag_seconds)
            unless on (kafka_cluster, group)
              (h3_partition_skew_group_finding{finding=~"stopped|abandoned"} unless on (kafka_cluster, group) hexskew:group_ran)
        for: 2m
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: Within the hour, retention will delete records of topic {{ $labels.topic }} that group {{ $labels.group }} has not read.
          runbook_url: '{{ $externalURL }}/user/runbook.html#consumerabouttoloserecords'

      # Only NaN differs from itself.
      - alert: ConsumerLagUnknown
        expr: h3_partition_skew_lag_group_stopped != h3_partition_skew_lag_group_stopped
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: hexskew cannot tell the lag of group {{ $labels.group }} on topic {{ $labels.topic }}.
          runbook_url: '{{ $externalURL }}/user/runbook.html#consumerlagunknown'
