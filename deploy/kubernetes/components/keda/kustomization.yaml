# Scales every service but the gateway on the lag of its consumer groups.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - authentication.yaml
  - scaled-objects.yaml

patches:
  - path: scaling.yaml
    target: { kind: ScaledObject }

replacements:
  - path: triggers.yaml
  - path: prefixes.yaml
