# It has no Service, and no network policy lets anything in: reach it with `kubectl port-forward`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: teddy-flower
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: flower}
  template:
    metadata:
      labels: {app.kubernetes.io/component: flower}
    spec:
      containers:
        - name: teddy
          args: [teddy, serve, flower]
          env:
            - name: TEDDY_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: teddy, key: TEDDY_ADMIN_TOKEN}
          ports:
            - {name: http, containerPort: 5555}
          startupProbe:
            httpGet: {path: /healthcheck, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthcheck, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {cpu: 500m, memory: 512Mi}
