# The metric comes through an adapter: see ../monitoring/adapter.yaml.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: teddy-proposal
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: teddy-proposal}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: External
      external:
        metric: {name: teddy_startable_runs}
        # One waiting run for each of a worker's model slots.
        target: {type: AverageValue, averageValue: "16"}
  behavior:
    # A worker that goes gives up calls that are paid for, so they go late and one at a time.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
