apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postgres-and-redis
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [postgres, redis]}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: teddy}
