"""Running and operating the services on Kafka and S3."""
