# What the pods of Kafka and MinIO share.
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: every-server }
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # each server takes any variable with its name in front for a setting
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: server
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
      volumes: [{ name: tmp, emptyDir: { sizeLimit: 64Mi } }]
