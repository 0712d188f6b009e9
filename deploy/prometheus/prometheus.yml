# As deploy/compose.yml runs it. Elsewhere, change the target and the path of the token.
global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: juggler # alerts.yml goes by this name.
    authorization:
      credentials_file: /run/secrets/juggler-token
    static_configs:
      - targets: ["server:7480"]
