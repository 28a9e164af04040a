apiVersion: apps/v1
kind: Deployment
metadata:
  name: teddy-web
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: web}
  template:
    metadata:
      labels: {app.kubernetes.io/component: web}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: web}
      containers:
        - name: teddy
          args: [teddy, serve, web]
          env:
            # An upload lies in /tmp.
            - {name: TEDDY_UPLOAD_LIMIT_MB, value: "200"}
            - name: TEDDY_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: teddy, key: TEDDY_ADMIN_TOKEN}
            - name: TEDDY_MODEL_API_KEY
              valueFrom:
                secretKeyRef: {name: teddy, key: TEDDY_MODEL_API_KEY, optional: true}
          ports:
            - {name: http, containerPort: 8330}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 90
          # It asks nothing of the database, whose outage a restart would not end.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          lifecycle:
            # Requests keep coming until every node has heard that the pod is going.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 200m, memory: 192Mi}
            limits: {cpu: "1", memory: 512Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: teddy-web
  labels: {app.kubernetes.io/component: web}
spec:
  selector: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: web}
  ports:
    - {name: http, port: 8330, targetPort: http}
