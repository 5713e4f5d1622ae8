# Lets KEDA log in to Kafka as the services do. It comes after the keda component.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

# KEDA has its own words for these: plaintext, scram_sha256 or scram_sha512, and enable or disable.
configMapGenerator:
  - name: castlist-keda
    literals: [sasl=scram_sha512, tls=enable]
    options: { disableNameSuffixHash: true }

patches:
  - patch: |-
      apiVersion: keda.sh/v1alpha1
      kind: TriggerAuthentication
      metadata: { name: castlist }
      spec:
        configMapTargetRef:
          - { parameter: sasl, name: castlist-keda, key: sasl }
          - { parameter: tls, name: castlist-keda, key: tls }
        secretTargetRef:
          - { parameter: username, name: castlist, key: CASTLIST_KAFKA_USERNAME }
          - { parameter: password, name: castlist, key: CASTLIST_KAFKA_PASSWORD }
