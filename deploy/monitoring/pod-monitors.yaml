# A ServiceMonitor would put its own `service` label over castlist's, and needs a Service for each worker.
apiVersion: v1
kind: List
items:
  - apiVersion: monitoring.coreos.com/v1
    kind: PodMonitor
    metadata: { name: castlist-workers }
    spec:
      selector:
        matchLabels: { app.kubernetes.io/name: castlist }
        matchExpressions: [{ key: app.kubernetes.io/component, operator: NotIn, values: [gateway] }]
      podMetricsEndpoints:
        - &metrics
          port: http
          interval: 30s
          scrapeTimeout: 25s # a replica asks Kafka for the lag, and answers without it if Kafka is away
          honorLabels: true
          relabelings:
            - { targetLabel: job, replacement: castlist }
            - &service { targetLabel: service, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component] }
        # Its body is empty, so all that this records is `up`: whether the replica is ready.
        - <<: *metrics
          path: /readyz
          relabelings: [{ targetLabel: job, replacement: castlist-ready }, *service]

  - apiVersion: monitoring.coreos.com/v1
    kind: PodMonitor
    metadata: { name: castlist-gateway }
    spec:
      selector: { matchLabels: { app.kubernetes.io/name: castlist, app.kubernetes.io/component: gateway } }
      podMetricsEndpoints:
        - <<: *metrics
          authorization: { credentials: { name: castlist-token, key: CASTLIST_TOKEN } }
