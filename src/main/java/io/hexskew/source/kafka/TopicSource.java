package io.hexskew.source.kafka;

import io.hexskew.source.JsonSerializer;
import io.hexskew.source.Reading;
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
public final class TopicSource implements Source<Reading, Lane, Dealer.State> {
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
  public SourceReader<Reading, Lane> createReader(SourceReaderContext context) {
    return new LaneReader(spec);
  }

  @Override
  public SplitEnumerator<Lane, Dealer.State> createEnumerator(
      SplitEnumeratorContext<Lane> context) {
    return new Dealer(
        context, spec, new Dealer.State(spec.window(), spec.count(), Lane.opening(spec)));
  }

  @Override
  public SplitEnumerator<Lane, Dealer.State> restoreEnumerator(
      SplitEnumeratorContext<Lane> context, Dealer.State saved) {
    return new Dealer(context, spec, saved);
  }

  @Override
  public SimpleVersionedSerializer<Lane> getSplitSerializer() {
    return new JsonSerializer<>(Lane.class);
  }

  @Override
  public SimpleVersionedSerializer<Dealer.State> getEnumeratorCheckpointSerializer() {
    return new JsonSerializer<>(Dealer.State.class);
  }
}
