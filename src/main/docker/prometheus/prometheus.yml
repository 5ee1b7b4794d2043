global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: balance-service
    metrics_path: /actuator/prometheus
    authorization:
      credentials_file: /secrets/monitor-key
    static_configs:
      - targets: ["balance-a:8080", "balance-b:8080"]
