apiVersion: v1
kind: Service
metadata: { name: castlist-kafka }
spec:
  selector: { app.kubernetes.io/name: castlist-kafka }
  clusterIP: None
  publishNotReadyAddresses: true # the broker calls itself by this name
  ports: [{ name: kafka, port: 9092 }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: castlist-kafka }
spec:
  serviceName: castlist-kafka
  selector: { matchLabels: { app.kubernetes.io/name: castlist-kafka } }
  template:
    metadata: { labels: { app.kubernetes.io/name: castlist-kafka } }
    spec:
      containers:
        - name: server
          image: apache/kafka:4.4.0
          env:
            - { name: NAMESPACE, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }
            - { name: KAFKA_HEAP_OPTS, value: -Xmx768m }
            - { name: KAFKA_NODE_ID, value: "1" }
            - { name: KAFKA_PROCESS_ROLES, value: "broker,controller" }
            # Below the volume's root, since Kafka would take its lost+found for a topic.
            - { name: KAFKA_LOG_DIRS, value: /var/lib/kafka/data/log }
            - { name: KAFKA_LISTENERS, value: "SERVICES://:9092,CONTROLLER://127.0.0.1:9093" }
            - { name: KAFKA_ADVERTISED_LISTENERS, value: "SERVICES://castlist-kafka.$(NAMESPACE).svc:9092" }
            - { name: KAFKA_LISTENER_SECURITY_PROTOCOL_MAP, value: "SERVICES:PLAINTEXT,CONTROLLER:PLAINTEXT" }
            - { name: KAFKA_INTER_BROKER_LISTENER_NAME, value: SERVICES }
            - { name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER }
            - { name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: "1@127.0.0.1:9093" }
            - { name: KAFKA_AUTO_CREATE_TOPICS_ENABLE, value: "false" }
            - { name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: "1" }
          ports: [{ name: kafka, containerPort: 9092 }]
          startupProbe: { tcpSocket: { port: kafka }, periodSeconds: 5, failureThreshold: 120 }
          livenessProbe: { tcpSocket: { port: kafka }, failureThreshold: 6 }
          readinessProbe: { tcpSocket: { port: kafka } }
          resources: { requests: { cpu: 250m, memory: 1Gi }, limits: { memory: 2Gi } }
          volumeMounts:
            - { name: data, mountPath: /var/lib/kafka/data }
            # The image writes server.properties from the variables, and logs to files besides its output.
            - { name: config, mountPath: /opt/kafka/config }
            - { name: logs, mountPath: /opt/kafka/logs }
      volumes:
        - { name: config, emptyDir: { sizeLimit: 1Mi } }
        - { name: logs, emptyDir: { sizeLimit: 2Gi } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 10Gi } } }
