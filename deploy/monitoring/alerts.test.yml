# In each case the instance `bad` has the trouble, and `good` has something like it that must raise no alert.
rule_files: [alerts.yml]

tests:
  - name: a server that is gone, and one that only restarts
    interval: 1m
    input_series:
      - {series: 'up{job="highball", instance="bad"}', values: 1 1 0x5}
      - {series: 'up{job="highball", instance="good"}', values: 1 1 1 1 1 0 1}
    alert_rule_test:
      - alertname: HighballDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: highball, instance: bad}
            exp_annotations: &down {summary: "The server does not answer Prometheus."}

  - name: a job with another name
    interval: 1m
    input_series:
      - {series: 'up{job="trains", instance="bad"}', values: 1x5}
    alert_rule_test:
      - alertname: HighballDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: highball}
            exp_annotations: *down

  - name: a crash every minute, and one upgrade
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="highball", instance="bad"}', values: 0+60x5}
      - {series: 'process_start_time_seconds{job="highball", instance="good"}', values: 0 0 120x3}
    alert_rule_test:
      - alertname: HighballRestarting
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: highball, instance: bad}
            exp_annotations: {summary: "The server keeps restarting."}

  - name: the first reload, and an old count that a restart resets
    interval: 1m
    input_series:
      - {series: 'highball_layout_reloads_total{instance="bad"}', values: 0 0 1x30}
      - {series: 'highball_layout_reloads_total{instance="good"}', values: 3 3 0x30}
    alert_rule_test:
      - alertname: HighballLayoutReloaded
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: "A layout went back to its last commit."}
      - {alertname: HighballLayoutReloaded, eval_time: 30m, exp_alerts: []}

  - name: a damaged layout, and one that is restored at once
    interval: 1m
    input_series:
      - {series: 'highball_layouts_damaged{instance="bad"}', values: 0 1x5}
      - {series: 'highball_layouts_damaged{instance="good"}', values: 0 0 0 1 0 0}
    alert_rule_test:
      - alertname: HighballLayoutDamaged
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: "A layout cannot be loaded."}

  - name: failures among a proxy's health checks, and refusals
    interval: 1m
    input_series:
      - {series: 'highball_http_requests_total{instance="bad", route="/readyz", status="200"}', values: 0+60x20}
      - {series: 'highball_http_requests_total{instance="bad", route="/api/v1/layouts", status="200"}', values: 0+9x20}
      - {series: 'highball_http_requests_total{instance="bad", route="/api/v1/layouts", status="503"}', values: 0+1x20}
      - {series: 'highball_http_requests_total{instance="good", route="/api/v1/layouts", status="404"}', values: 0+99x20}
      - {series: 'highball_http_requests_total{instance="good", route="/api/v1/layouts", status="503"}', values: 0+1x20}
    alert_rule_test:
      - alertname: HighballRequestsFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: "Over 5% of requests fail."}

  - name: two slow commits in a hundred, and two in a thousand
    interval: 1m
    input_series:
      - {series: 'highball_commit_seconds_bucket{instance="bad", le="0.3"}', values: 0+98x20}
      - {series: 'highball_commit_seconds_bucket{instance="bad", le="1"}', values: 0+100x20}
      - {series: 'highball_commit_seconds_bucket{instance="bad", le="+Inf"}', values: 0+100x20}
      - {series: 'highball_commit_seconds_bucket{instance="good", le="0.3"}', values: 0+998x20}
      - {series: 'highball_commit_seconds_bucket{instance="good", le="1"}', values: 0+1000x20}
      - {series: 'highball_commit_seconds_bucket{instance="good", le="+Inf"}', values: 0+1000x20}
    alert_rule_test:
      - alertname: HighballCommitsSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: "Over 1% of commits take more than 0.3 s."}

  - name: ten late ticks in a hundred, and two
    interval: 1m
    input_series:
      - {series: 'highball_tick_lateness_seconds_bucket{instance="bad", le="0.033"}', values: 0+90x20}
      - {series: 'highball_tick_lateness_seconds_bucket{instance="bad", le="0.1"}', values: 0+100x20}
      - {series: 'highball_tick_lateness_seconds_bucket{instance="bad", le="+Inf"}', values: 0+100x20}
      - {series: 'highball_tick_lateness_seconds_bucket{instance="good", le="0.033"}', values: 0+98x20}
      - {series: 'highball_tick_lateness_seconds_bucket{instance="good", le="0.1"}', values: 0+100x20}
      - {series: 'highball_tick_lateness_seconds_bucket{instance="good", le="+Inf"}', values: 0+100x20}
    alert_rule_test:
      - alertname: HighballTicksLate
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: "Over 5% of ticks begin more than 33 ms late."}

  - name: fifty stalled viewers of 250, one of three, and fifty of 2,050
    interval: 1m
    input_series:
      - {series: 'highball_frames_missed_total{instance="bad"}', values: 0+90000x20}
      - {series: 'highball_frames_sent_total{instance="bad"}', values: 0+360000x20}
      - {series: 'highball_frames_missed_total{instance="good"}', values: 0+1800x20}
      - {series: 'highball_frames_sent_total{instance="good"}', values: 0+3600x20}
      - {series: 'highball_frames_missed_total{instance="large"}', values: 0+90000x20}
      - {series: 'highball_frames_sent_total{instance="large"}', values: 0+3600000x20}
    alert_rule_test:
      - alertname: HighballFramesMissed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: "Many viewers cannot keep up with their frames."}

  - name: a crowd that stays, and one that has just come
    interval: 1m
    input_series:
      - {series: 'highball_sockets{instance="bad"}', values: 17000x10}
      - {series: 'highball_sockets{instance="good"}', values: 100x8 17000 17000}
    alert_rule_test:
      - alertname: HighballNearlyFull
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: "Over 80% of the server's connections are taken."}

  - name: a database that is gone, and one that only restarts
    interval: 1m
    input_series:
      - {series: 'highball_database_up{instance="bad"}', values: 1 1 0x3}
      - {series: 'highball_database_up{instance="good"}', values: 1x4 0}
    alert_rule_test:
      - alertname: HighballDatabaseAway
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: "The server cannot reach its database."}

  - name: commits that fail on and on, and a burst of them
    interval: 1m
    input_series:
      - {series: 'highball_commit_failures_total{instance="bad"}', values: 0+5x10}
      - {series: 'highball_commit_failures_total{instance="good"}', values: 0x8 50 50}
    alert_rule_test:
      - alertname: HighballCommitsFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: "Commits keep failing, as on a full disk."}

  - name: an eviction just now, and one long ago
    interval: 1m
    input_series:
      - {series: 'highball_leases_lost_total{instance="bad"}', values: 0x25 1x5}
      - {series: 'highball_leases_lost_total{instance="good"}', values: 0 1x30}
    alert_rule_test:
      - alertname: HighballNodeEvicted
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: "The other nodes took this one for dead."}

  - name: nodes that are kept apart, and a takeover
    interval: 1m
    input_series:
      - {series: 'highball_relay_failures_total{instance="bad"}', values: 0+5x10}
      - {series: 'highball_relay_failures_total{instance="good"}', values: 0x8 50 50}
    alert_rule_test:
      - alertname: HighballRelaysFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: "This node cannot reach another."}
