# Teddy with a PostgreSQL and a Redis of its own, small enough for a laptop's cluster.
# The database has no standby and no backups.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: teddy

resources:
  - ../../base
  - postgres.yaml
  - redis.yaml
  - network-policy.yaml

replicas:
  - {name: teddy-scheduler, count: 1}
  - {name: teddy-heartbeat, count: 1}
  - {name: teddy-delivery, count: 1}
  - {name: teddy-web, count: 1}

patches:
  # A cluster for trying things has no metrics adapter.
  - patch: |
      $patch: delete
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: teddy-proposal}
