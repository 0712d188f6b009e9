# In each case the server "ill" is just past the threshold, and "well" is just short of it.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - series: up{job="juggler", instance="ill"}
        values: 0x20
      - series: up{job="juggler", instance="well"}
        values: 1x20
    alert_rule_test:
      - {alertname: JugglerDown, eval_time: 0m, exp_alerts: []}
      - alertname: JugglerDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: critical}
            exp_annotations:
              summary: ill cannot be scraped
              description: Check that it runs with --http, and that Prometheus has its token.

  - interval: 1m
    input_series:
      - series: juggler_healthy{job="juggler", instance="ill"}
        values: 0x20
      - series: juggler_healthy{job="juggler", instance="well"}
        values: 1x20
    alert_rule_test:
      - {alertname: JugglerWorkerStuck, eval_time: 0m, exp_alerts: []}
      - alertname: JugglerWorkerStuck
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: critical}
            exp_annotations:
              summary: ill has a worker that does not tick
              description: Its matches stand still. Keep the log, and restart the server.

  - interval: 1m
    input_series:
      - series: process_start_time_seconds{job="juggler", instance="ill"}
        values: 1+60x20
      - series: process_start_time_seconds{job="juggler", instance="well"}
        values: 1 1 1 200x17
    alert_rule_test:
      - alertname: JugglerRestarting
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: critical}
            exp_annotations:
              summary: ill keeps restarting
              description: Read the end of its log, and look for a memory limit.

  - interval: 1m
    input_series:
      - series: juggler_ticks_dropped_total{job="juggler", instance="ill"}
        values: 0+20x20
      - series: juggler_ticks_total{job="juggler", instance="ill"}
        values: 0+1000x20
      - series: juggler_ticks_dropped_total{job="juggler", instance="well"}
        values: 0+5x20
      - series: juggler_ticks_total{job="juggler", instance="well"}
        values: 0+1000x20
    alert_rule_test:
      - {alertname: JugglerTicksDropped, eval_time: 2m, exp_alerts: []}
      - alertname: JugglerTicksDropped
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: critical}
            exp_annotations:
              summary: ill drops over 1% of its ticks
              description: Matches run slow. Give it more processor time, or lower --max-matches.

  - interval: 1m
    input_series:
      - series: juggler_tick_lateness_seconds_bucket{job="juggler", instance="ill", le="0.016"}
        values: 0+980x20
      - series: juggler_tick_lateness_seconds_bucket{job="juggler", instance="ill", le="0.032"}
        values: 0+1000x20
      - series: juggler_tick_lateness_seconds_bucket{job="juggler", instance="ill", le="+Inf"}
        values: 0+1000x20
      - series: juggler_tick_lateness_seconds_bucket{job="juggler", instance="well", le="0.016"}
        values: 0+995x20
      - series: juggler_tick_lateness_seconds_bucket{job="juggler", instance="well", le="0.032"}
        values: 0+1000x20
      - series: juggler_tick_lateness_seconds_bucket{job="juggler", instance="well", le="+Inf"}
        values: 0+1000x20
    alert_rule_test:
      - {alertname: JugglerTicksLate, eval_time: 2m, exp_alerts: []}
      - alertname: JugglerTicksLate
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: warning}
            exp_annotations:
              summary: ill begins over 1% of its ticks 16 ms late
              description: Look for a CPU quota or a busy neighbour, and at juggler_phase_seconds_total.

  - interval: 1m
    input_series:
      - series: juggler_worker_busy_seconds_total{job="juggler", instance="ill", worker="0"}
        values: 0+6x20
      - series: juggler_worker_busy_seconds_total{job="juggler", instance="ill", worker="1"}
        values: 0+42x20
      - series: juggler_worker_busy_seconds_total{job="juggler", instance="well", worker="0"}
        values: 0+30x20
      - series: juggler_worker_busy_seconds_total{job="juggler", instance="well", worker="1"}
        values: 0+30x20
    alert_rule_test:
      - {alertname: JugglerWorkerBusy, eval_time: 2m, exp_alerts: []}
      - alertname: JugglerWorkerBusy
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: warning}
            exp_annotations:
              summary: ill has a worker that is over 60% busy
              description: It will soon refuse new matches. Add workers or servers.

  - interval: 1m
    input_series:
      - series: juggler_refusals_total{job="juggler", instance="ill", reason="overloaded"}
        values: 0+3x20
      - series: juggler_refusals_total{job="juggler", instance="ill", reason="password"}
        values: 0x20
      - series: juggler_refusals_total{job="juggler", instance="well", reason="overloaded"}
        values: 7x20
      - series: juggler_refusals_total{job="juggler", instance="well", reason="password"}
        values: 0+9x20
    alert_rule_test:
      - {alertname: JugglerTurningPlayersAway, eval_time: 2m, exp_alerts: []}
      - alertname: JugglerTurningPlayersAway
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: warning}
            exp_annotations:
              summary: ill has no room for new matches
              description: Raise --max-matches if its workers have time to spare; otherwise add servers.

  - interval: 1m
    input_series:
      - series: juggler_rule_errors_total{job="juggler", instance="ill"}
        values: 0 0 0 1x17
      - series: juggler_rule_errors_total{job="juggler", instance="well"}
        values: 4x20
    alert_rule_test:
      - alertname: JugglerRuleErrors
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: warning}
            exp_annotations:
              summary: ill ended a match for an error in its rules
              description: The log has the game, file and line.

  - interval: 1m
    input_series:
      - series: juggler_snapshots_lost_total{job="juggler", instance="ill"}
        values: 0+60x20
      - series: juggler_snapshots_total{job="juggler", instance="ill"}
        values: 0+1000x20
      - series: juggler_snapshots_lost_total{job="juggler", instance="well"}
        values: 0+40x20
      - series: juggler_snapshots_total{job="juggler", instance="well"}
        values: 0+1000x20
    alert_rule_test:
      - {alertname: JugglerPacketLoss, eval_time: 2m, exp_alerts: []}
      - alertname: JugglerPacketLoss
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: warning}
            exp_annotations:
              summary: ill loses over 5% of its snapshots
              description: Check its upload speed, and net.core.wmem_max.

  - interval: 1m
    input_series:
      - series: juggler_storage_failing{job="juggler", instance="ill"}
        values: 1x20
      - series: juggler_storage_failing{job="juggler", instance="well"}
        values: 0x20
    alert_rule_test:
      - alertname: JugglerDiskFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: critical}
            exp_annotations:
              summary: ill cannot write to its data folder
              description: Matches go on unsaved. The log says why; make room, or mend the disk.

  - interval: 1m
    input_series:
      - series: juggler_checkpoints_set_aside_total{job="juggler", instance="ill"}
        values: 1x20
      - series: juggler_checkpoints_set_aside_total{job="juggler", instance="well"}
        values: 0x20
    alert_rule_test:
      - alertname: JugglerCheckpointsSetAside
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: warning}
            exp_annotations:
              summary: ill could not restore a checkpoint
              description: The log says which and why. It is still in the database.

  - interval: 1m
    input_series:
      - series: juggler_moves_in_doubt{job="juggler", instance="ill"}
        values: 1x20
      - series: juggler_moves_in_doubt{job="juggler", instance="well"}
        values: 0x20
    alert_rule_test:
      - alertname: JugglerMoveInDoubt
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: juggler, instance: ill, severity: critical}
            exp_annotations:
              summary: ill gave a match to a server that has not answered
              description: The match waits for that server. Start it, or mend the network between them.
