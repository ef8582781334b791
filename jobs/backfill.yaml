# The same judgement over a topic's history. Flags win over this file.
#
#   scripts/submit backfill --config jobs/backfill.yaml --out s3://bucket/runs/monday
#   scripts/hexskew backfill --config jobs/backfill.yaml --out runs/monday
#
# On a cluster, --out must be a new folder that the submitting machine and every task manager see.

hexskew.bootstrap-servers: localhost:9092
hexskew.topic: [rides]
# hexskew.kafka-config: /etc/hexskew/client.properties

# Without these, the run covers all that every partition still holds.
# hexskew.from: 7d
# hexskew.to: 1d

# Keep these as in the live job to see what it would have said.
hexskew.window: 5m
hexskew.consecutive: 3
hexskew.threshold: 1.0
hexskew.ratio-threshold: 5
hexskew.grace: 30s

# Counts from offsets alone: no record is fetched, and no cell or cause is known.
# hexskew.count: offsets

# More readers than the topic has partitions gain nothing.
# hexskew.parallelism: 8
