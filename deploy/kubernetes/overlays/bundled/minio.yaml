apiVersion: v1
kind: Service
metadata: { name: castlist-minio }
spec:
  selector: { app.kubernetes.io/name: castlist-minio }
  clusterIP: None
  ports: [{ name: s3, port: 9000 }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: castlist-minio }
spec:
  serviceName: castlist-minio
  selector: { matchLabels: { app.kubernetes.io/name: castlist-minio } }
  template:
    metadata: { labels: { app.kubernetes.io/name: castlist-minio } }
    spec:
      containers:
        - name: server
          # MinIO's own images are withdrawn. This is a community fork with the same command and variables.
          image: pgsty/silo:RELEASE.2026-11-12T00-00-00Z
          args: [server, /data/store]
          env:
            - name: MINIO_ROOT_USER
              valueFrom: { secretKeyRef: { name: castlist, key: CASTLIST_S3_ACCESS_KEY } }
            - name: MINIO_ROOT_PASSWORD
              valueFrom: { secretKeyRef: { name: castlist, key: CASTLIST_S3_SECRET_KEY } }
            - { name: MINIO_BROWSER, value: "off" }
            - { name: MINIO_UPDATE, value: "off" }
            - { name: HOME, value: /tmp } # it makes a folder for certificates there
          ports: [{ name: s3, containerPort: 9000 }]
          startupProbe: { httpGet: { path: /minio/health/live, port: s3 }, periodSeconds: 5, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /minio/health/live, port: s3 }, timeoutSeconds: 5, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /minio/health/cluster, port: s3 }, timeoutSeconds: 5 }
          resources: { requests: { cpu: 250m, memory: 512Mi }, limits: { memory: 2Gi } }
          volumeMounts: [{ name: data, mountPath: /data }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 500Gi } } }
