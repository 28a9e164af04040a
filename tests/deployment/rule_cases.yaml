# For `promtool test rules`.
rule_files: [../../k8s/monitoring/rules.yaml]

tests:
  - name: a healthy installation with short troubles raises nothing
    interval: 1m
    input_series:
      - {series: teddy_breaker_open, values: 0x5 1x5 0x30}
      - {series: teddy_oldest_waiting_seconds, values: 30x15 1000x5 30x20}
      - {series: teddy_integrity_failures, values: 0x42}
      - {series: teddy_projection_lag_seconds, values: 2x5 400x5 2x30}
      - {series: 'teddy_service_last_sweep_age_seconds{service="status"}', values: 59x42}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[40m])', eval_time: 40m}

  - name: each lasting trouble raises one alert, however many replicas report it
    interval: 1m
    input_series:
      - {series: 'teddy_breaker_open{instance="a"}', values: 0x20}
      - {series: 'teddy_oldest_waiting_seconds{instance="a"}', values: 1200x20}
      - {series: 'teddy_oldest_waiting_seconds{instance="b"}', values: 1199x20}
      - {series: 'teddy_integrity_failures{instance="a"}', values: 2x20}
      - {series: 'teddy_integrity_failures{instance="b"}', values: 2x20}
      - {series: 'teddy_projection_lag_seconds{instance="a"}', values: 400x20}
      - {series: 'teddy_service_last_sweep_age_seconds{service="delivery"}', values: 700x20}
      - {series: 'teddy_service_last_sweep_age_seconds{service="status"}', values: 30x20}
    promql_expr_test:
      - expr: count by (alertname, service) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="TeddyWorkIsWaiting"}', value: 1}
          - {labels: '{alertname="TeddyIntegrityFailure"}', value: 1}
          - {labels: '{alertname="TeddyProjectionIsBehind"}', value: 1}
          - {labels: '{alertname="TeddyServiceIsSilent", service="delivery"}', value: 1}

  - name: an open breaker is one alert, and asks for no more workers
    interval: 1m
    input_series:
      - {series: teddy_breaker_open, values: 1x20}
      - {series: teddy_oldest_waiting_seconds, values: 1200x20}
      - {series: 'teddy_queued_runs{job="ambient"}', values: 500x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: [{labels: '{alertname="TeddyBreakerIsOpen"}', value: 1}]
      - expr: teddy_startable_runs
        eval_time: 15m
        exp_samples: [{labels: teddy_startable_runs, value: 0}]

  - name: waiting runs are added up over jobs and not over replicas
    interval: 1m
    input_series:
      - {series: teddy_breaker_open, values: 0x5}
      - {series: 'teddy_queued_runs{job="ambient", instance="a"}', values: 40x5}
      - {series: 'teddy_queued_runs{job="ambient", instance="b"}', values: 40x5}
      - {series: 'teddy_queued_runs{job="dreaming", instance="a"}', values: 2x5}
    promql_expr_test:
      - expr: teddy_startable_runs
        eval_time: 3m
        exp_samples: [{labels: teddy_startable_runs, value: 42}]

  - name: metrics that stop coming raise an alert
    interval: 1m
    input_series:
      - {series: teddy_breaker_open, values: 0x5 stale}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: [{labels: '{alertname="TeddyMetricsAreMissing"}', value: 1}]
