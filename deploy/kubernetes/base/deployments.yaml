# What differs between the services; pod.yaml has the rest. docs/operate/kubernetes.md derives the sizes.
# There is no CPU limit, since backfill would use up the quota that a normal run needs.
apiVersion: apps/v1
kind: Deployment
metadata: { name: castlist-gateway }
spec:
  replicas: 2
  selector: { matchLabels: { app.kubernetes.io/component: gateway } }
  template:
    metadata: { labels: { app.kubernetes.io/component: gateway } }
    spec:
      containers:
        - name: castlist
          args: [serve, gateway]
          resources: { requests: { cpu: 250m, memory: 512Mi }, limits: { memory: 1536Mi } }
          env:
            - name: CASTLIST_TOKEN
              valueFrom: { secretKeyRef: { name: castlist-token, key: CASTLIST_TOKEN } }
          # Requests still arrive until every node has heard that the pod is going.
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: castlist-text-aligner }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: text-aligner } }
  template:
    metadata: { labels: { app.kubernetes.io/component: text-aligner } }
    spec:
      containers:
        - name: castlist
          args: [serve, text-aligner]
          resources: { requests: { cpu: 100m, memory: 384Mi }, limits: { memory: 1Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: castlist-shot-detector }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: shot-detector } }
  template:
    metadata: { labels: { app.kubernetes.io/component: shot-detector } }
    spec:
      containers:
        - name: castlist
          args: [serve, shot-detector]
          resources: { requests: { cpu: "1", memory: 704Mi }, limits: { memory: 2Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: castlist-face-tracker }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: face-tracker } }
  template:
    metadata: { labels: { app.kubernetes.io/component: face-tracker } }
    spec:
      containers:
        - name: castlist
          args: [serve, face-tracker]
          resources: { requests: { cpu: "1", memory: 832Mi }, limits: { memory: 2Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: castlist-landmark-descriptor }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: landmark-descriptor } }
  template:
    metadata: { labels: { app.kubernetes.io/component: landmark-descriptor } }
    spec:
      containers:
        - name: castlist
          args: [serve, landmark-descriptor]
          resources: { requests: { cpu: "1", memory: 640Mi }, limits: { memory: 2Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: castlist-speaker-detector }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: speaker-detector } }
  template:
    metadata: { labels: { app.kubernetes.io/component: speaker-detector } }
    spec:
      containers:
        - name: castlist
          args: [serve, speaker-detector]
          resources: { requests: { cpu: 500m, memory: 320Mi }, limits: { memory: 1Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: castlist-namer }
spec:
  selector: { matchLabels: { app.kubernetes.io/component: namer } }
  template:
    metadata: { labels: { app.kubernetes.io/component: namer } }
    spec:
      containers:
        - name: castlist
          args: [serve, namer]
          resources: { requests: { cpu: 500m, memory: 640Mi }, limits: { memory: 2Gi } }
