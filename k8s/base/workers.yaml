# What these have in common is in patches/. Any of them may run several times over.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: teddy-scheduler
  labels: {teddy/role: worker}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: scheduler}
  template:
    metadata:
      labels: {app.kubernetes.io/component: scheduler}
    spec:
      containers:
        - name: teddy
          args: [teddy, serve, scheduler]
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {cpu: "1", memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: teddy-proposal
  labels: {teddy/role: worker}
spec:
  # The autoscaler sets the replicas.
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: proposal}
  template:
    metadata:
      labels: {app.kubernetes.io/component: proposal}
    spec:
      containers:
        - name: teddy
          args: [teddy, serve, proposal]
          env:
            - name: TEDDY_MODEL_API_KEY
              valueFrom:
                secretKeyRef: {name: teddy, key: TEDDY_MODEL_API_KEY, optional: true}
          resources:
            requests: {cpu: 250m, memory: 384Mi}
            limits: {cpu: "2", memory: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: teddy-heartbeat
  labels: {teddy/role: worker}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: heartbeat}
  template:
    metadata:
      labels: {app.kubernetes.io/component: heartbeat}
    spec:
      containers:
        - name: teddy
          args: [teddy, serve, heartbeat]
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {cpu: "1", memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: teddy-delivery
  labels: {teddy/role: worker}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: delivery}
  template:
    metadata:
      labels: {app.kubernetes.io/component: delivery}
    spec:
      containers:
        - name: teddy
          args: [teddy, serve, delivery]
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {cpu: "1", memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: teddy-status
  labels: {teddy/role: worker}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: status}
  template:
    metadata:
      labels: {app.kubernetes.io/component: status}
    spec:
      containers:
        - name: teddy
          args: [teddy, serve, status]
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {cpu: "1", memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: teddy-intake
  labels: {teddy/role: worker}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: intake}
  template:
    metadata:
      labels: {app.kubernetes.io/component: intake}
    spec:
      containers:
        - name: teddy
          args: [teddy, serve, intake]
          resources:
            requests: {cpu: 50m, memory: 192Mi}
            limits: {cpu: "1", memory: 512Mi}
