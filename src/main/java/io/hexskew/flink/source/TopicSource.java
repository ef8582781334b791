package io.hexskew.flink.source;

import io.hexskew.flink.message.Message;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.preflight.TopicStart;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Counts any number of Kafka topics. The connector's source would hand over single records, with
 * one watermark that either waits for ever on an empty partition or calls a slow one idle; this one
 * hands over packed counts, and closes a topic's window only when every partition is known to be
 * past it.
 */
public final class TopicSource implements Source<Message, PartitionSplit, EnumeratorState> {
  private static final long serialVersionUID = 1L;

  private final KafkaInput input;
  private final List<TopicStart> checked;

  /**
   * A backfill reads the {@code checked} topics. A live job also finds and checks the others
   * itself.
   */
  public TopicSource(KafkaInput input, Collection<TopicStart> checked) {
    this.input = input;
    this.checked = List.copyOf(checked);
  }

  @Override
  public Boundedness getBoundedness() {
    return input.live() ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
  }

  @Override
  public SourceReader<Message, PartitionSplit> createReader(SourceReaderContext context) {
    return new CountingSourceReader(
        context, input, () -> KafkaAdmin.connect(input.access()), Clock.systemUTC());
  }

  @Override
  public SplitEnumerator<PartitionSplit, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<PartitionSplit> context) {
    return restoreEnumerator(context, EnumeratorState.EMPTY);
  }

  @Override
  public SplitEnumerator<PartitionSplit, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<PartitionSplit> context, EnumeratorState saved) {
    return new TopicEnumerator(
        context, input, saved, checked, new TopicDiscovery.InKafka(input), Clock.systemUTC());
  }

  @Override
  public SimpleVersionedSerializer<PartitionSplit> getSplitSerializer() {
    return SourceState.SPLIT;
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return SourceState.ENUMERATOR;
  }
}
