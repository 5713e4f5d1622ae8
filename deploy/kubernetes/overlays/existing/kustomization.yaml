# On a Kafka and an S3 that are already there. Every value here is an example: see docs/operate/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: castlist

images:
  - { name: castlist, newName: registry.example.com/castlist, newTag: 0.2.0 }

resources:
  - ../../base
  - egress.yaml

# Delete what the cluster does not have.
components:
  - ../../components/keda
  - ../../components/keda-sasl
  - ../../../monitoring

configMapGenerator:
  - name: castlist
    behavior: merge
    literals:
      - CASTLIST_KAFKA_SERVERS=kafka-1.example.com:9093,kafka-2.example.com:9093
      - CASTLIST_KAFKA_TLS=true
      - CASTLIST_KAFKA_SASL_MECHANISM=SCRAM-SHA-512
      - CASTLIST_KAFKA_PREFIX=media.castlist.
      - CASTLIST_KAFKA_GROUP_PREFIX=castlist-
      - CASTLIST_S3_ENDPOINT=https://s3.example.com
      - CASTLIST_S3_REGION=eu-west-1
      - CASTLIST_S3_BUCKET=media
      - CASTLIST_S3_PREFIX=castlist
      - CASTLIST_S3_SOURCES=masters
