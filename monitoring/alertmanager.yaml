# An Alertmanager for hexskew: alertmanager --config.file=monitoring/alertmanager.yaml
# Warnings open a ticket and critical alerts page. Put in your own two receivers.
route:
  receiver: ticket
  # These stay the same through an incident, so that it is one ticket and one page.
  group_by: [alertname, kafka_cluster, topic, group]
  group_wait: 10s
  group_interval: 5m
  repeat_interval: 24h
  routes:
    - receiver: pager
      matchers: [severity = critical]
      repeat_interval: 4h

templates: [alertmanager.tmpl]

receivers:
  - name: ticket
    webhook_configs:
      - url: http://localhost:5001/ticket
    # Or a ticket system's mailbox, with the smtp settings under "global":
    # email_configs:
    #   - to: tickets@example.com
    #     headers: {subject: '{{ template "hexskew.title" . }}'}
    #     text: '{{ template "hexskew.text" . }}'
    #     html: ''

  - name: pager
    webhook_configs:
      - url: http://localhost:5001/pager
    # pagerduty_configs:
    #   - routing_key_file: /etc/alertmanager/pagerduty-key
    #     description: '{{ template "hexskew.title" . }}'
    #     details: {firing: '{{ template "hexskew.text" . }}'}
