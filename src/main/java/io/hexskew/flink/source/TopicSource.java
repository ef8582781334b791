package io.hexskew.flink.source;

import io.hexskew.flink.state.JsonSerializer;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Counts one Kafka topic. The connector's source would hand over single records, with watermarks
 * that either wait for ever on an empty partition or call a slow one idle; this one hands over
 * packed counts, and closes a window only on proof.
 */
public final class TopicSource implements Source<Reading, PartitionSplit, TopicEnumerator.State> {
  private static final long serialVersionUID = 1L;

  private final ReadSpec spec;

  public TopicSource(ReadSpec spec) {
    this.spec = spec;
  }

  @Override
  public Boundedness getBoundedness() {
    return spec.bounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Reading, PartitionSplit> createReader(SourceReaderContext context) {
    return new CountingSourceReader(spec);
  }

  @Override
  public SplitEnumerator<PartitionSplit, TopicEnumerator.State> createEnumerator(
      SplitEnumeratorContext<PartitionSplit> context) {
    return new TopicEnumerator(
        context,
        spec,
        new TopicEnumerator.State(spec.window(), spec.count(), PartitionSplit.opening(spec)));
  }

  @Override
  public SplitEnumerator<PartitionSplit, TopicEnumerator.State> restoreEnumerator(
      SplitEnumeratorContext<PartitionSplit> context, TopicEnumerator.State saved) {
    return new TopicEnumerator(context, spec, saved);
  }

  @Override
  public SimpleVersionedSerializer<PartitionSplit> getSplitSerializer() {
    return new JsonSerializer<>(PartitionSplit.class);
  }

  @Override
  public SimpleVersionedSerializer<TopicEnumerator.State> getEnumeratorCheckpointSerializer() {
    return new JsonSerializer<>(TopicEnumerator.State.class);
  }
}
