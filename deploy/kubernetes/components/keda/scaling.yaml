# What all the ScaledObjects share.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: every-service }
spec:
  minReplicaCount: 1 # a new episode waits for no pod, and a replica reports the lag
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Every change is a rebalance, and a shot-detector that is stopped leaves its episode to be read again.
        scaleDown: { stabilizationWindowSeconds: 900 }
