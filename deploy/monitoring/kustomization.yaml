# For the Prometheus Operator, and for a Grafana that takes dashboards from labelled ConfigMaps.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - alerts.yaml
  - pod-monitors.yaml

configMapGenerator:
  - name: castlist-dashboard
    files: [castlist.json=dashboard.json]
    options: { disableNameSuffixHash: true, labels: { grafana_dashboard: "1" } }
