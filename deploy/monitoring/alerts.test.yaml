# For `promtool test rules`, beside a rules.yaml that holds the `spec` of alerts.yaml.
# Each case asks for all the alerts that fire, so it also shows that the others are quiet.
rule_files: [rules.yaml]
tests:
  - name: nothing is scraped
    interval: 1m
    input_series:
      - { series: 'up{job="other",service="other"}', values: 1x20 }
    promql_expr_test:
      - expr: &firing count by (alertname, service) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="CastlistAbsent"}', value: 1 }]

  - name: a service loses its last pod, and another only one of two
    interval: 1m
    input_series:
      - { series: 'up{job="castlist",service="namer"}', values: 1x5 stale }
      - { series: 'up{job="castlist",service="gateway",pod="a"}', values: 1x20 }
      - { series: 'up{job="castlist",service="gateway",pod="b"}', values: 0x20 }
    promql_expr_test:
      - { expr: *firing, eval_time: 8m, exp_samples: [] }
      - expr: *firing
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="CastlistServiceDown",service="namer"}', value: 1 }]

  - name: an outage, against a rebalance
    interval: 1m
    input_series:
      - { series: 'up{job="castlist",service="namer"}', values: 1x180 }
      - { series: 'up{job="castlist-ready",service="namer"}', values: 1x5 0x20 }
      - { series: 'up{job="castlist-ready",service="face-tracker"}', values: 1x5 0 1x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="CastlistNotReady",service="namer"}', value: 1 }]

  - name: a stalled tracker, against a shot-detector in a long film
    interval: 1m
    input_series:
      - { series: 'up{job="castlist",service="namer"}', values: 1x180 }
      - { series: 'castlist_lag{service="face-tracker",priority="backfill",topic="segments-backfill"}', values: 3x40 }
      - { series: 'castlist_events_total{service="face-tracker",outcome="outage"}', values: 0+5x40 }
      - { series: 'castlist_lag{service="shot-detector",priority="normal",topic="runs"}', values: 1x40 }
      - { series: 'castlist_video_seconds_total{service="shot-detector"}', values: 0+600x40 }
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: [{ labels: '{alertname="CastlistStalled",service="face-tracker"}', value: 1 }]

  - name: normal lag that grows, against lag that drains and backfill that grows
    interval: 1m
    input_series:
      - { series: 'up{job="castlist",service="namer"}', values: 1x180 }
      - { series: 'castlist_lag{service="face-tracker",priority="normal",topic="segments"}', values: 30+5x120 }
      - { series: 'castlist_events_total{service="face-tracker",outcome="done"}', values: 0+50x120 }
      - { series: 'castlist_lag{service="namer",priority="normal",topic="progress"}', values: 900-5x120 }
      - { series: 'castlist_lag{service="namer",priority="backfill",topic="progress-backfill"}', values: 30+50x120 }
      - { series: 'castlist_events_total{service="namer",outcome="done"}', values: 0+50x120 }
    promql_expr_test:
      - { expr: *firing, eval_time: 60m, exp_samples: [] }
      - expr: *firing
        eval_time: 100m
        exp_samples: [{ labels: '{alertname="CastlistFallingBehind",service="face-tracker"}', value: 1 }]

  - name: steady faults, against a single one and refused input
    interval: 1m
    input_series:
      - { series: 'up{job="castlist",service="namer"}', values: 1x180 }
      - { series: 'castlist_events_total{service="namer",outcome="fault"}', values: 0+1x40 }
      - { series: 'castlist_events_total{service="namer",outcome="done"}', values: 0+9x40 }
      - { series: 'castlist_events_total{service="gateway",outcome="fault"}', values: 0x5 1x35 }
      - { series: 'castlist_events_total{service="gateway",outcome="refused"}', values: 0+1x40 }
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: [{ labels: '{alertname="CastlistFaults",service="namer"}', value: 1 }]

  - name: a dead letter is told for an hour
    interval: 1m
    input_series:
      - { series: 'up{job="castlist",service="namer"}', values: 1x180 }
      - { series: 'castlist_dead_letters_total{service="namer"}', values: 0x70 1x110 }
    promql_expr_test:
      - { expr: *firing, eval_time: 70m, exp_samples: [] }
      - expr: *firing
        eval_time: 72m
        exp_samples: [{ labels: '{alertname="CastlistDeadLetters",service="namer"}', value: 1 }]
      - { expr: *firing, eval_time: 140m, exp_samples: [] }

  - name: a dead letter from before a pod's first scrape
    interval: 1m
    input_series:
      - { series: 'up{job="castlist",service="namer"}', values: 1x180 }
      - { series: 'castlist_dead_letters_total{service="namer"}', values: _x10 1x100 }
    promql_expr_test:
      - expr: *firing
        eval_time: 12m
        exp_samples: [{ labels: '{alertname="CastlistDeadLetters",service="namer"}', value: 1 }]
      - { expr: *firing, eval_time: 80m, exp_samples: [] }
