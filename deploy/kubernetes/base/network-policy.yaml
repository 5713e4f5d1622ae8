# Out: only the cluster's DNS, until an overlay adds Kafka and S3. In: only HTTP, from the cluster's pods.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: castlist }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: castlist } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{ namespaceSelector: {} }]
      ports: [{ port: http }]
  egress:
    - to:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } }
          # kustomize would add castlist's own label to a `matchLabels`.
          podSelector: { matchExpressions: [{ key: k8s-app, operator: In, values: [kube-dns] }] }
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
