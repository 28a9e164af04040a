# Helm values for prometheus-adapter, which hands the autoscaler its metric.
rules:
  external:
    - seriesQuery: teddy_startable_runs
      metricsQuery: max(<<.Series>>)
      resources: {namespaced: false}
