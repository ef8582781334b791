package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.routing.internal.Call;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * Lets a producer with the {@link CellPartitioner} take part in rollouts. Name it in {@code
 * interceptor.classes}, after any other.
 */
public final class RoutingInterceptor<K, V> implements ProducerInterceptor<K, V> {
  /** Null where the partitioner reads a file. */
  private @Nullable SendTracker tracker;

  public RoutingInterceptor() {}

  RoutingInterceptor(SendTracker tracker) {
    this.tracker = tracker;
    tracker.intercept();
  }

  @Override
  public void configure(Map<String, ?> configs) {
    tracker = CellPartitioner.justConfigured(configs);
    if (tracker != null) {
      tracker.intercept();
    }
  }

  @Override
  public ProducerRecord<K, V> onSend(ProducerRecord<K, V> record) {
    if (tracker == null) {
      return record;
    }
    TopicSender sender = tracker.topics.of(record.topic());
    SendingThreads.Send send = sender.threads.begin();
    for (Header header : record.headers().toArray()) {
      send.headerBytes += header.key().length() + StockPartitioner.length(header.value());
    }
    Integer pinned = record.partition();
    if (pinned != null) {
      sender.count(send, pinned, false);
    }
    Call call = sender.call();
    if (call == null || (pinned == null && !sender.isRollCall(call))) {
      return record;
    }
    // The application may send the same record again, so its headers are not touched.
    RecordHeaders headers = new RecordHeaders(record.headers().toArray());
    headers.add(Call.MARK, (sender.name + (pinned == null ? "" : Call.PINNED)).getBytes(UTF_8));
    return new ProducerRecord<>(
        record.topic(), pinned, record.timestamp(), record.key(), record.value(), headers);
  }

  @Override
  public void onAcknowledgement(@Nullable RecordMetadata metadata, @Nullable Exception exception) {
    if (tracker == null || metadata == null) {
      return;
    }
    TopicSender sender = tracker.topics.find(metadata.topic());
    if (sender == null) {
      return;
    }
    // A record that is never queued is reported on the thread that sent it.
    boolean tooLarge = exception instanceof RecordTooLargeException;
    if (tooLarge && sender.threads.current().tooLarge > 0) {
      sender.threads.current().tooLarge--;
    } else if (metadata.partition() >= 0) {
      // A duplicate that the broker has long since taken has no offset either, which does no harm.
      sender.pending.answered(metadata.partition(), exception == null ? metadata.offset() : -1);
    } else if (tooLarge) {
      // Nothing else fails between the partitioner and the queue.
      sender.withdraw(sender.threads.current());
    }
  }

  @Override
  public void close() {}
}
