apiVersion: v1
kind: Service
metadata: { name: castlist-gateway }
spec:
  selector: { app.kubernetes.io/component: gateway }
  ports: [{ name: http, port: 8000, targetPort: http }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: castlist-gateway }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app.kubernetes.io/component: gateway } }
