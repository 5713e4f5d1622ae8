# The seven services, with no Kafka and no S3. An overlay says where those are, and opens the way to them.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

labels:
  - pairs: { app.kubernetes.io/name: castlist }
    includeSelectors: true

resources:
  - deployments.yaml
  - gateway.yaml
  - network-policy.yaml
  - service-account.yaml

patches:
  - path: pod.yaml
    target: { kind: Deployment }

configMapGenerator:
  - name: castlist
    literals:
      - CASTLIST_HOST=0.0.0.0
      - CASTLIST_KAFKA_PREFIX=castlist.
      - CASTLIST_KAFKA_GROUP_PREFIX=castlist.
      - CASTLIST_KAFKA_PARTITIONS=48
