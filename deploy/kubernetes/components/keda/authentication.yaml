# Empty for a Kafka without TLS or passwords. The keda-sasl component fills it in.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: { name: castlist }
spec: {}
