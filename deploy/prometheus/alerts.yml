# Each alert has a case in alerts_test.yml: promtool test rules alerts_test.yml
groups:
  - name: juggler
    rules:
      - alert: JugglerDown
        expr: up{job="juggler"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          description: Check that it runs with --http, and that Prometheus has its token.

      - alert: JugglerWorkerStuck
        expr: juggler_healthy == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has a worker that does not tick"
          description: Its matches stand still. Keep the log, and restart the server.

      - alert: JugglerRestarting
        expr: changes(process_start_time_seconds{job="juggler"}[15m]) > 2
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting"
          description: Read the end of its log, and look for a memory limit.

      - alert: JugglerTicksDropped
        expr: rate(juggler_ticks_dropped_total[2m]) / rate(juggler_ticks_total[2m]) > 0.01
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} drops over 1% of its ticks"
          description: Matches run slow. Give it more processor time, or lower --max-matches.

      - alert: JugglerTicksLate
        expr: histogram_quantile(0.99, rate(juggler_tick_lateness_seconds_bucket[2m])) > 0.016
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} begins over 1% of its ticks 16 ms late"
          description: Look for a CPU quota or a busy neighbour, and at juggler_phase_seconds_total.

      - alert: JugglerWorkerBusy
        expr: max without (worker) (rate(juggler_worker_busy_seconds_total[2m])) > 0.6
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has a worker that is over 60% busy"
          description: It will soon refuse new matches. Add workers or servers.

      - alert: JugglerTurningPlayersAway
        expr: sum without (reason) (rate(juggler_refusals_total{reason=~"server_full|overloaded"}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has no room for new matches"
          description: Raise --max-matches if its workers have time to spare; otherwise add servers.

      - alert: JugglerRuleErrors
        expr: increase(juggler_rule_errors_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} ended a match for an error in its rules"
          description: The log has the game, file and line.

      - alert: JugglerPacketLoss
        expr: rate(juggler_snapshots_lost_total[2m]) / rate(juggler_snapshots_total[2m]) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} loses over 5% of its snapshots"
          description: Check its upload speed, and net.core.wmem_max.

      - alert: JugglerDiskFailing
        expr: juggler_storage_failing == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to its data folder"
          description: Matches go on unsaved. The log says why; make room, or mend the disk.

      - alert: JugglerCheckpointsSetAside
        expr: juggler_checkpoints_set_aside_total > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not restore a checkpoint"
          description: The log says which and why. It is still in the database.

      - alert: JugglerMoveInDoubt
        expr: juggler_moves_in_doubt > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gave a match to a server that has not answered"
          description: The match waits for that server. Start it, or mend the network between them.
