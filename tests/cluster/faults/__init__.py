"""Faults on real Kafka and MinIO. After each, the `names` topic must be what it would have been without."""
