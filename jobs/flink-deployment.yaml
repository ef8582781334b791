# The live job for the Flink Kubernetes operator, 1.15 or later. Change the image, the bucket and the
# hexskew.* options, then: kubectl apply -f jobs/flink-deployment.yaml
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: hexskew
spec:
  # FROM flink:2.2.1-java17
  # COPY hexskew-job.jar /opt/flink/usrlib/
  # The jar of a login module, such as MSK IAM's, goes into usrlib/ too.
  image: hexskew:0.3.0
  flinkVersion: v2_2
  serviceAccount: flink
  job:
    jarURI: local:///opt/flink/usrlib/hexskew-job.jar
    args: [watch]
    parallelism: 2
    upgradeMode: savepoint
    # For the one upgrade that removes a topic.
    # allowNonRestoredState: true
  flinkConfiguration:
    hexskew.bootstrap-servers: kafka:9092
    # Several are separated by semicolons.
    hexskew.topic: rides
    hexskew.window: 5m
    # From the secret below.
    # hexskew.kafka-config: /etc/hexskew/client.properties
    # Keeps the masks of keys the same from one job manager to the next.
    # hexskew.mask-secret-file: /etc/hexskew/mask-secret

    taskmanager.numberOfTaskSlots: "2"
    taskmanager.memory.managed.size: "0"
    execution.checkpointing.interval: 10s
    execution.checkpointing.dir: s3://bucket/hexskew/checkpoints
    execution.checkpointing.savepoint-dir: s3://bucket/hexskew/savepoints
    high-availability.type: kubernetes
    high-availability.storageDir: s3://bucket/hexskew/ha
    restart-strategy.type: exponential-delay
    metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    metrics.reporter.prom.port: "9249"
    metrics.reporter.prom.scope.variables.excludes: host;tm_id;task_id;operator_id;task_attempt_num
    metrics.reporter.prom.filterLabelValueCharacters: "false"
  logConfiguration:
    log4j-console.properties: |
      rootLogger.level = INFO
      rootLogger.appenderRef.console.ref = console
      appender.console.type = Console
      appender.console.name = console
      appender.console.layout.type = PatternLayout
      appender.console.layout.pattern = %d{ISO8601} %-5p %c{1.} - %m%n
      logger.alignment.name = org.apache.flink.runtime.source.coordinator.SourceCoordinator
      logger.alignment.level = WARN
      logger.kafka.name = org.apache.kafka
      logger.kafka.level = WARN
      logger.metrics.name = org.apache.flink.metrics.MetricGroup
      logger.metrics.level = ERROR
  podTemplate:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9249"
    spec:
      containers:
        - name: flink-main-container
          ports:
            - name: metrics
              containerPort: 9249
          env:
            # A backfill cannot write its run folder through the Presto plug-in.
            - name: ENABLE_BUILT_IN_PLUGINS
              value: flink-s3-fs-hadoop-2.2.1.jar
  taskManager:
    resource:
      cpu: 1
      memory: 1728m
  jobManager:
    resource:
      cpu: 0.5
      memory: 1600m
    # Only the job manager reads the client file and the stores that it names.
    podTemplate:
      spec:
        containers:
          - name: flink-main-container
            volumeMounts:
              - name: kafka-config
                mountPath: /etc/hexskew
                readOnly: true
        volumes:
          - name: kafka-config
            secret:
              secretName: hexskew-kafka
              optional: true
