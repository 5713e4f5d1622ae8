# What the pods of all seven services share.
apiVersion: apps/v1
kind: Deployment
metadata: { name: every-service }
spec:
  template:
    spec:
      serviceAccountName: castlist
      automountServiceAccountToken: false
      # A Service named castlist would otherwise set CASTLIST_PORT to tcp://ADDRESS:PORT.
      enableServiceLinks: false
      # The pod's pause process then reaps the children of a handler that was killed.
      shareProcessNamespace: true
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: castlist
          image: castlist
          command: [castlist]
          envFrom:
            - configMapRef: { name: castlist }
            - secretRef: { name: castlist, optional: true } # workload identity needs none
          ports: [{ name: http, containerPort: 8000 }]
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          # Four failures, 10 s apart, outlast a rebalance, in which all of a service is unready at once.
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
            failureThreshold: 4
          resources: { requests: { ephemeral-storage: 256Mi } }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: cache, mountPath: /var/cache/castlist }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: cache, emptyDir: { sizeLimit: 128Mi } }
        - { name: tmp, emptyDir: { sizeLimit: 64Mi } }
