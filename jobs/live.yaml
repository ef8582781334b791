# The live job. Flags win over this file; docs/options.md lists every option.
#
#   scripts/submit watch --config jobs/live.yaml      on a Flink cluster
#   scripts/hexskew watch --config jobs/live.yaml     on an embedded Flink

hexskew.bootstrap-servers: localhost:9092
# Each topic is judged on its own.
hexskew.topic: [rides]

# TLS and SASL. The file, and the stores that it names, are read where the job is submitted.
# hexskew.kafka-config: /etc/hexskew/client.properties

# An alert fires after three windows in a row with cov above 1, or with one partition above five
# times the mean. Saved state fits only the window that it was made with.
hexskew.window: 5m
hexskew.consecutive: 3
hexskew.threshold: 1.0
hexskew.ratio-threshold: 5
# Raise this where producers send records later than this after they stamp them.
hexskew.grace: 30s

# With the groups that read the topic, only their lag pages.
# hexskew.consumer-group: [dispatch, pricing]

# Alerts go to hexskew-alerts, at least once.
# hexskew.alert-topic: ops.skew
# hexskew.window-topic: ops.skew-windows
# hexskew.exactly-once: true

# Where the key is not the cell, take it from the JSON value.
# hexskew.cell-field: pickup.h3

# Any other key is a Flink setting for this job.
execution.checkpointing.interval: 10s
