# A policy takes addresses, never names. The block for Kafka must hold every broker.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: castlist-to-servers }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: castlist } }
  policyTypes: [Egress]
  egress:
    - to: [{ ipBlock: { cidr: 10.20.0.0/24 } }] # Kafka
      ports: [{ port: 9093 }]
    - to: [{ ipBlock: { cidr: 10.30.0.0/24 } }] # S3
      ports: [{ port: 443 }]
