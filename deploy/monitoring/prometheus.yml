# A whole configuration for Prometheus, to use or to copy from. Paths are from this file's folder.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  # The alerts and the dashboard go by this name.
  - job_name: highball
    authorization:
      # The administrator's token. Let only Prometheus read it.
      credentials_file: highball-token
    static_configs:
      # Every node by its own address, and not through the proxy.
      - targets: ["127.0.0.1:8080"]
