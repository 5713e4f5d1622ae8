# Puts the services' own prefixes before the triggers' names. kustomize cannot join strings, but it can
# replace what comes before a delimiter, so each name is its own delimiter.
- source: { kind: ConfigMap, name: castlist, fieldPath: data.CASTLIST_KAFKA_GROUP_PREFIX }
  targets:
    - select: &text-aligner { kind: ScaledObject, name: castlist-text-aligner }
      fieldPaths: &groups [spec.triggers.*.metadata.consumerGroup]
      options: { delimiter: text-aligner }
    - select: &shot-detector { kind: ScaledObject, name: castlist-shot-detector }
      fieldPaths: *groups
      options: { delimiter: shot-detector }
    - select: &face-tracker { kind: ScaledObject, name: castlist-face-tracker }
      fieldPaths: *groups
      options: { delimiter: face-tracker }
    - select: &landmark-descriptor { kind: ScaledObject, name: castlist-landmark-descriptor }
      fieldPaths: *groups
      options: { delimiter: landmark-descriptor }
    - select: &speaker-detector { kind: ScaledObject, name: castlist-speaker-detector }
      fieldPaths: *groups
      options: { delimiter: speaker-detector }
    - select: &namer { kind: ScaledObject, name: castlist-namer }
      fieldPaths: *groups
      options: { delimiter: namer }
- source: { kind: ConfigMap, name: castlist, fieldPath: data.CASTLIST_KAFKA_PREFIX }
  targets:
    - select: *text-aligner
      fieldPaths: [spec.triggers.0.metadata.topic, spec.triggers.2.metadata.topic]
      options: { delimiter: runs }
    - select: *text-aligner
      fieldPaths: [spec.triggers.1.metadata.topic, spec.triggers.3.metadata.topic]
      options: { delimiter: progress }
    - { select: *shot-detector, fieldPaths: &topics [spec.triggers.*.metadata.topic], options: { delimiter: runs } }
    - { select: *face-tracker, fieldPaths: *topics, options: { delimiter: segments } }
    - { select: *landmark-descriptor, fieldPaths: *topics, options: { delimiter: tracks } }
    - { select: *speaker-detector, fieldPaths: *topics, options: { delimiter: faces } }
    - { select: *namer, fieldPaths: *topics, options: { delimiter: progress } }
