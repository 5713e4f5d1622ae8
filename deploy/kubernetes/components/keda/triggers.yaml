# What all the triggers share. A patch cannot address every item of a list, but a replacement can.
- sourceValue: kafka
  targets:
    - { select: &all { kind: ScaledObject }, fieldPaths: [spec.triggers.*.type], options: &create { create: true } }
- sourceValue: castlist
  targets:
    - { select: *all, fieldPaths: [spec.triggers.*.authenticationRef.name], options: *create }
- sourceValue: CASTLIST_KAFKA_SERVERS
  targets:
    - { select: *all, fieldPaths: [spec.triggers.*.metadata.bootstrapServersFromEnv], options: *create }
# As the services do: a group that has committed nothing has the whole topic before it.
- sourceValue: earliest
  targets:
    - { select: *all, fieldPaths: [spec.triggers.*.metadata.offsetResetPolicy], options: *create }
# KEDA's default is 1.0.0, and Kafka 4 supports clients from 2.1.
- sourceValue: 2.1.0
  targets:
    - { select: *all, fieldPaths: [spec.triggers.*.metadata.version], options: *create }
