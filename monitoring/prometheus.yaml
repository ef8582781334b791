# A Prometheus for hexskew, 2.42 or later. The second flag serves the runbook that alerts link to:
#   prometheus --config.file=monitoring/prometheus.yaml --web.user-assets=docs
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - recording-rules.yaml
  - alert-rules.yaml

alerting:
  alertmanagers:
    - static_configs:
        - targets: [localhost:9093]

scrape_configs:
  - job_name: hexskew
    static_configs:
      # An embedded watch has the first port. On a cluster, list every task manager; beside the job
      # manager, with flink-conf/config.yaml, it has one of these two.
      - targets: [localhost:9249, localhost:9250]
        # Only where two Kafka clusters have a topic of the same name:
        # labels:
        #   kafka_cluster: eu-west
