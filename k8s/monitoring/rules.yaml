# Prometheus rules. Scrape with `honor_labels: true`, so that Teddy's `job` and `service` labels stay.
# Every web replica reports the same figures, so each rule takes their maximum.
groups:
  - name: teddy
    rules:
      # What the autoscaler follows. While the breaker is open, more workers would start no more runs.
      - record: teddy_startable_runs
        expr: sum(max by (job) (teddy_queued_runs)) * (1 - max(teddy_breaker_open))

      - alert: TeddyWorkIsWaiting
        expr: max(teddy_oldest_waiting_seconds) > 900 unless max(teddy_breaker_open) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Work has waited for {{ $value | humanizeDuration }}.
          description: Run `teddy status`. Add proposal workers if the model can take more calls.

      - alert: TeddyBreakerIsOpen
        expr: max(teddy_breaker_open) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The model's endpoint is down or refuses the key.
          description: Run `teddy doctor`. Work resumes by itself when the endpoint answers.

      - alert: TeddyIntegrityFailure
        expr: max(teddy_integrity_failures) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Damaged records are holding up profiles ({{ $value }}).
          description: This does not pass by itself. Run `teddy validate`, then `teddy resolve`.

      - alert: TeddyProjectionIsBehind
        expr: max(teddy_projection_lag_seconds) > 300
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Status and history are {{ $value | humanizeDuration }} behind.
          description: Runs go on meanwhile. Read the status service's log.

      - alert: TeddyServiceIsSilent
        expr: max by (service) (teddy_service_last_sweep_age_seconds) > 600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.service }} service has stopped finishing its sweeps.
          description: Read its log. If all services are silent, look at the scheduler and Redis.

      - alert: TeddyMetricsAreMissing
        expr: absent(teddy_breaker_open)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Teddy's metrics cannot be read, so no other alert of Teddy's can fire.
          description: Look at the web service, PostgreSQL and the token that Prometheus sends.
