# docs/reference/monitoring.md says what to do about each. `promtool test rules alerts.test.yml` tests them.
groups:
  - name: highball
    rules:
      - alert: HighballDown
        expr: up{job="highball"} == 0 or absent(up{job="highball"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The server does not answer Prometheus."}

      - alert: HighballRestarting
        expr: changes(process_start_time_seconds{job="highball"}[30m]) > 3
        labels: {severity: critical}
        annotations: {summary: "The server keeps restarting."}

      - alert: HighballDatabaseAway
        expr: highball_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The server cannot reach its database."}

      - alert: HighballCommitsFailing
        expr: increase(highball_commit_failures_total[2m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Commits keep failing, as on a full disk."}

      - alert: HighballLayoutReloaded
        expr: increase(highball_layout_reloads_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: "A layout went back to its last commit."}

      - alert: HighballLayoutDamaged
        expr: highball_layouts_damaged > 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "A layout cannot be loaded."}

      # A proxy asks for /readyz every second, which would drown a club's few requests.
      - alert: HighballRequestsFailing
        expr: |
          sum without (route, status) (rate(highball_http_requests_total{route=~"/api/.*", status=~"5.."}[5m]))
            / sum without (route, status) (rate(highball_http_requests_total{route=~"/api/.*"}[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations: {summary: "Over 5% of requests fail."}

      - alert: HighballCommitsSlow
        expr: histogram_quantile(0.99, rate(highball_commit_seconds_bucket[5m])) > 0.3
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 1% of commits take more than 0.3 s."}

      - alert: HighballTicksLate
        expr: histogram_quantile(0.95, rate(highball_tick_lateness_seconds_bucket[5m])) > 0.033
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 5% of ticks begin more than 33 ms late."}

      # The floor is twenty viewers' worth, since one phone with a poor signal is not the host's business.
      - alert: HighballFramesMissed
        expr: |
          rate(highball_frames_missed_total[5m]) > 600
            and rate(highball_frames_missed_total[5m]) > 0.1 * rate(highball_frames_sent_total[5m])
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Many viewers cannot keep up with their frames."}

      - alert: HighballNearlyFull
        expr: highball_sockets > 16000
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Over 80% of the server's connections are taken."}

      - alert: HighballNodeEvicted
        expr: increase(highball_leases_lost_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: "The other nodes took this one for dead."}

      - alert: HighballRelaysFailing
        expr: increase(highball_relay_failures_total[2m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "This node cannot reach another."}
