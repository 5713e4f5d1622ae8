# With one Kafka node and one MinIO node of its own, as in docker-compose.yml. Neither is replicated.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: castlist

images:
  - { name: castlist, newName: registry.example.com/castlist, newTag: 0.2.0 }

resources:
  - ../../base
  - kafka.yaml
  - minio.yaml
  - network-policy.yaml

# Add those that the cluster has.
components:
#  - ../../components/keda
#  - ../../../monitoring

patches:
  - path: server.yaml
    target: { kind: StatefulSet }

configMapGenerator:
  - name: castlist
    behavior: merge
    literals:
      - CASTLIST_KAFKA_SERVERS=castlist-kafka.NAMESPACE.svc:9092
      - CASTLIST_KAFKA_PARTITIONS=12
      - CASTLIST_S3_ENDPOINT=http://castlist-minio:9000

# KEDA reads this address too, from another namespace.
replacements:
  - source: { kind: Service, name: castlist-kafka, fieldPath: metadata.namespace }
    targets:
      - select: { kind: ConfigMap, name: castlist }
        fieldPaths: [data.CASTLIST_KAFKA_SERVERS]
        options: { delimiter: ., index: 1 }
