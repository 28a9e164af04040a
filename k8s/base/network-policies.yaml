# Policies add up. This one shuts everything but DNS and the ports of PostgreSQL and Redis.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: teddy
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: teddy}
  policyTypes: [Ingress, Egress]
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    - ports:
        - {port: 5432}
        - {port: 6379}
---
# Give this label to the namespaces of your agents, your ingress controller and Prometheus.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: teddy-clients
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: teddy, app.kubernetes.io/component: web}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {teddy/client: "true"}
      ports:
        - {port: http}
---
# The model (which the web service asks for previews) and the channels: at any public address, or
# in a namespace with this label. Private and link-local addresses stay shut.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: teddy-model-and-channels
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: teddy}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [proposal, delivery, web]}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {teddy/reachable: "true"}
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
