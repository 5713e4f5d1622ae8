# `spec` is an ordinary Prometheus rule file. docs/operate/operations.md says what to do about each alert.
# Every replica reports its whole group's lag, so the rules take the `max`.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: { name: castlist }
spec:
  groups:
    - name: castlist
      rules:
        - alert: CastlistAbsent
          expr: absent(up{job="castlist"})
          for: 10m
          labels: { severity: critical }
          annotations: { summary: Prometheus finds no pod of castlist. }

        # A service without pods has no series, so it is known from the day before.
        - alert: CastlistServiceDown
          expr: |
            max by (namespace, service) (max_over_time(up{job="castlist"}[1d]))
            unless on (namespace, service) up{job="castlist"} == 1
          for: 5m
          labels: { severity: critical }
          annotations: { summary: "No replica of the {{ $labels.service }} answers." }

        - alert: CastlistNotReady
          expr: max by (namespace, service) (avg_over_time(up{job="castlist-ready"}[5m])) < 0.5
          for: 5m
          labels: { severity: critical }
          annotations: { summary: "The {{ $labels.service }} is waiting for Kafka or the store." }

        # One episode is one event for the shot-detector, whose progress shows only as seconds of video.
        - alert: CastlistStalled
          expr: |
            max by (namespace, service) (castlist_lag) > 0
            unless on (namespace, service) rate(castlist_events_total{outcome=~"done|refused"}[10m]) > 0
            unless on (namespace, service) rate(castlist_video_seconds_total[10m]) > 0
          for: 15m
          labels: { severity: critical }
          annotations: { summary: "The {{ $labels.service }} has work waiting, and does none." }

        # Backfill is meant to wait.
        - alert: CastlistFallingBehind
          expr: |
            max by (namespace, service, topic) (castlist_lag{priority="normal"}) > 20
            >= max by (namespace, service, topic) (castlist_lag{priority="normal"} offset 30m)
          for: 1h
          labels: { severity: warning }
          annotations: { summary: "The {{ $labels.service }} does not keep up with normal runs." }

        - alert: CastlistFaults
          expr: |
            sum by (namespace, service) (rate(castlist_events_total{outcome="fault"}[15m]))
            / sum by (namespace, service) (rate(castlist_events_total[15m])) > 0.05
          for: 20m
          labels: { severity: warning }
          annotations: { summary: "More than 5% of the {{ $labels.service }}'s attempts fail." }

        # `increase` misses what a pod counted before its first scrape, as after a crash.
        - alert: CastlistDeadLetters
          expr: |
            sum by (namespace, service) (
              increase(castlist_dead_letters_total[1h]) > 0
              or (castlist_dead_letters_total > 0 unless last_over_time(castlist_dead_letters_total[1h] offset 1h))
            )
          labels: { severity: warning }
          annotations: { summary: "The {{ $labels.service }} has given up on an event." }
