"""The bus on Apache Kafka."""

from castlist_core.bus.kafka.bus import KafkaBus
from castlist_core.bus.kafka.settings import KafkaSettings

__all__ = ["KafkaBus", "KafkaSettings"]
