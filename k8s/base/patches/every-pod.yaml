apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-pod
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # A Service named `teddy` would otherwise put TEDDY_PORT=tcp://... among the settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: teddy
          image: teddy
          envFrom:
            - configMapRef: {name: teddy}
          env:
            # By name, so that a missing one keeps the pod from starting on a database of its own.
            - name: TEDDY_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: teddy, key: TEDDY_DATABASE_URL}
            - name: TEDDY_BROKER_URL
              valueFrom:
                secretKeyRef: {name: teddy, key: TEDDY_BROKER_URL}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
