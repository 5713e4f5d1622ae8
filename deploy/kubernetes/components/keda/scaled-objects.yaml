# One trigger for each consumer group and topic; the one that asks for the most replicas wins.
# A threshold is the waiting events for each replica: episodes on `runs`, and segments elsewhere.
# scaling.yaml and triggers.yaml add what they share, and prefixes.yaml the prefixes.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: castlist-text-aligner }
spec:
  scaleTargetRef: { name: castlist-text-aligner }
  maxReplicaCount: 4
  triggers:
    - metadata: { consumerGroup: text-aligner, topic: runs, lagThreshold: "5" }
    - metadata: { consumerGroup: text-aligner, topic: progress, lagThreshold: "200" }
    - metadata: { consumerGroup: text-aligner-backfill, topic: runs-backfill, lagThreshold: "5" }
    - metadata: { consumerGroup: text-aligner-backfill, topic: progress-backfill, lagThreshold: "200" }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: castlist-shot-detector }
spec:
  scaleTargetRef: { name: castlist-shot-detector }
  maxReplicaCount: 12
  triggers:
    - metadata: { consumerGroup: shot-detector, topic: runs, lagThreshold: "1" }
    - metadata: { consumerGroup: shot-detector-backfill, topic: runs-backfill, lagThreshold: "1" }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: castlist-face-tracker }
spec:
  scaleTargetRef: { name: castlist-face-tracker }
  maxReplicaCount: 24
  triggers:
    - metadata: { consumerGroup: face-tracker, topic: segments, lagThreshold: "5" }
    - metadata: { consumerGroup: face-tracker-backfill, topic: segments-backfill, lagThreshold: "5" }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: castlist-landmark-descriptor }
spec:
  scaleTargetRef: { name: castlist-landmark-descriptor }
  maxReplicaCount: 12
  triggers:
    - metadata: { consumerGroup: landmark-descriptor, topic: tracks, lagThreshold: "10" }
    - metadata: { consumerGroup: landmark-descriptor-backfill, topic: tracks-backfill, lagThreshold: "10" }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: castlist-speaker-detector }
spec:
  scaleTargetRef: { name: castlist-speaker-detector }
  maxReplicaCount: 4
  triggers:
    - metadata: { consumerGroup: speaker-detector, topic: faces, lagThreshold: "50" }
    - metadata: { consumerGroup: speaker-detector-backfill, topic: faces-backfill, lagThreshold: "50" }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: castlist-namer }
spec:
  scaleTargetRef: { name: castlist-namer }
  maxReplicaCount: 4
  triggers:
    - metadata: { consumerGroup: namer, topic: progress, lagThreshold: "200" }
    - metadata: { consumerGroup: namer-backfill, topic: progress-backfill, lagThreshold: "200" }
