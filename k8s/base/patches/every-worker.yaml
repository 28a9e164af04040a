apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-worker
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  template:
    spec:
      # Longer than TEDDY_SEND_TIMEOUT, so that a send ends and is recorded.
      terminationGracePeriodSeconds: 60
      containers:
        - name: teddy
          env:
            - {name: TEDDY_PROBE_FILE, value: /tmp/alive}
          # The pod is ready, and a rollout goes on, once the worker has finished a first task.
          startupProbe:
            exec: {command: [teddy, probe]}
            periodSeconds: 5
            timeoutSeconds: 20
            failureThreshold: 120
          livenessProbe:
            exec: {command: [teddy, probe]}
            periodSeconds: 60
            timeoutSeconds: 20
            failureThreshold: 2
