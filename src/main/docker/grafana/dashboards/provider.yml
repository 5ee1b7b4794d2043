apiVersion: 1
providers:
  - name: balance-service
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
