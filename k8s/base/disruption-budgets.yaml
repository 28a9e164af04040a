# One for each service that runs more than once.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: teddy-scheduler
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: scheduler}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: teddy-proposal
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: proposal}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: teddy-heartbeat
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: heartbeat}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: teddy-delivery
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: delivery}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: teddy-web
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: web}
