apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: castlist-to-servers }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: castlist } }
  policyTypes: [Egress]
  egress:
    - to: [{ podSelector: { matchLabels: { app.kubernetes.io/name: castlist-kafka } } }]
      ports: [{ port: 9092 }]
    - to: [{ podSelector: { matchLabels: { app.kubernetes.io/name: castlist-minio } } }]
      ports: [{ port: 9000 }]
---
# This Kafka has no password, so whoever is let in here can read and write every topic.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: castlist-servers }
spec:
  podSelector:
    matchExpressions: [{ key: app.kubernetes.io/name, operator: In, values: [castlist-kafka, castlist-minio] }]
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{ podSelector: { matchLabels: { app.kubernetes.io/name: castlist } } }]
      ports: [{ port: 9092 }, { port: 9000 }]
    - from:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: keda } }
        - podSelector: { matchLabels: { castlist/subscriber: "true" } }
      ports: [{ port: 9092 }]
  egress:
    - to:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } }
          podSelector: { matchLabels: { k8s-app: kube-dns } }
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
