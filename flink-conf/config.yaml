# A Flink 2.2 configuration for a cluster that runs hexskew. Copy this folder's files over those in
# Flink's conf/, or point FLINK_CONF_DIR here. As it stands it is a cluster on one machine.

# --- Where it runs. For several machines: the job manager's name, and 0.0.0.0 to bind to.
jobmanager.rpc.address: localhost
jobmanager.bind-host: localhost
taskmanager.host: localhost
taskmanager.bind-host: localhost
rest.address: localhost
rest.bind-address: localhost

jobmanager.memory.process.size: 1600m
taskmanager.memory.process.size: 1728m
# hexskew's state is small and on the heap, so the share that Flink sets aside would lie idle.
taskmanager.memory.managed.size: 0
taskmanager.numberOfTaskSlots: 4
parallelism.default: 2

# --- State. Change both folders to storage that lasts and that every machine sees, such as s3://.
execution.checkpointing.dir: file:///var/tmp/hexskew/checkpoints
execution.checkpointing.savepoint-dir: file:///var/tmp/hexskew/savepoints
execution.checkpointing.interval: 10s
execution.checkpointing.num-retained: 3
execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
state.backend.type: hashmap

# --- Restarts. A monitor keeps trying; a backfill sets a limit of its own.
restart-strategy.type: exponential-delay
restart-strategy.exponential-delay.initial-backoff: 1s
restart-strategy.exponential-delay.max-backoff: 1min

# --- Gauges. Each process takes the first free port of the range, on every interface.
metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
metrics.reporter.prom.port: 9249-9252
# Otherwise the topic rides.eu-west is labelled rides_eu_west. Flink ignores it without the quotes.
metrics.reporter.prom.filterLabelValueCharacters: "false"
# Flink repeats these on every series, and neither people nor the rules need them.
metrics.reporter.prom.scope.variables.excludes: host;tm_id;task_id;operator_id;task_attempt_num

# --- What Flink itself needs on Java 17. A file that replaces Flink's own must keep this list.
env.java.opts.all: >-
  --add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED
  --add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED
  --add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED
  --add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED
  --add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED
  --add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED
  --add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED
  --add-opens=java.base/java.lang=ALL-UNNAMED
  --add-opens=java.base/java.net=ALL-UNNAMED
  --add-opens=java.base/java.io=ALL-UNNAMED
  --add-opens=java.base/java.nio=ALL-UNNAMED
  --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
  --add-opens=java.base/java.lang.reflect=ALL-UNNAMED
  --add-opens=java.base/java.text=ALL-UNNAMED
  --add-opens=java.base/java.time=ALL-UNNAMED
  --add-opens=java.base/java.util=ALL-UNNAMED
  --add-opens=java.base/java.util.concurrent=ALL-UNNAMED
  --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED
  --add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED
