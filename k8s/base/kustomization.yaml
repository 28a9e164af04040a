# Teddy on your own PostgreSQL and Redis. It needs the Secret `teddy`: see docs/operator/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: teddy

resources:
  - namespace.yaml
  - migrate.yaml
  - workers.yaml
  - web.yaml
  - flower.yaml
  - autoscaler.yaml
  - disruption-budgets.yaml
  - network-policies.yaml

patches:
  - path: patches/every-pod.yaml
    target: {kind: Deployment|Job}
  - path: patches/every-worker.yaml
    target: {kind: Deployment, labelSelector: teddy/role=worker}

labels:
  - pairs: {app.kubernetes.io/name: teddy}
    includeSelectors: false
    includeTemplates: true

configMapGenerator:
  - name: teddy
    literals:
      - TEDDY_HOME=/tmp/teddy

images:
  - name: teddy
    newTag: 0.2.0
