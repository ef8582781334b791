package io.hexskew.read;

import io.hexskew.count.ArrivalOrder;
import io.hexskew.count.Timestamps;
import io.hexskew.count.Tolerance;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import io.hexskew.skew.ScoringConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a {@code read_committed} backfill does where an open transaction keeps it from a partition's
 * end. If the transaction began after the range, nothing in the range is behind it. Otherwise the
 * backfill says that it waits, and does so until the brokers should have aborted the transaction.
 */
final class OpenTransactions {
  private static final Logger LOG = LoggerFactory.getLogger(OpenTransactions.class);
  private static final Duration PATIENCE = KafkaAccess.TRANSACTION_TIMEOUT.plusMinutes(1);

  private record Wait(long offset, long since) {}

  private final KafkaAccess access;
  private final Map<PartitionCursor, Wait> waits = new WeakHashMap<>();

  OpenTransactions(KafkaAccess access) {
    this.access = access;
  }

  /** {@code cursor} stands at a transaction's first record, and its buffer is empty. */
  void holds(TopicReader topic, PartitionCursor cursor, long end, long now) {
    long to = topic.splits().range().to();
    if (cursor.clock().oldestOpen() >= to) {
      return;
    }
    Wait wait = waits.get(cursor);
    if (wait == null || wait.offset() != cursor.offset()) {
      waits.put(cursor, new Wait(cursor.offset(), now));
      if (began(cursor, end, topic.options().scoring()) >= to) {
        cursor.clock().closeBefore(to);
      } else {
        LOG.warn("{} The backfill waits for it to end.", describe(cursor));
      }
    } else if (now - wait.since() > PATIENCE.toMillis()) {
      throw new InputException(
          describe(cursor)
              + " It has not ended in "
              + Words.span(PATIENCE)
              + ". Abort it with kafka-transactions.sh, or do without isolation.level=read_committed.");
    }
  }

  /** When the first of the records that are held back arrived. */
  private long began(PartitionCursor cursor, long end, ScoringConfig config) {
    PartitionSampler.OffsetRange first =
        new PartitionSampler.OffsetRange(
            cursor.partition().partition(),
            cursor.offset(),
            Math.min(end, cursor.offset() + ArrivalOrder.ENOUGH_TO_DATE));
    try (PartitionSampler uncommitted = new PartitionSampler(access)) {
      long[] stamps =
          new TopicSampler(uncommitted)
                  .tail(
                      cursor.partition().topic(),
                      List.of(first),
                      TopicSampler.Size.of(ArrivalOrder.ENOUGH_TO_DATE))
                  .records()
                  .stream()
                  .mapToLong(record -> Timestamps.millis(record.timestamp()))
                  .toArray();
      return ArrivalOrder.firstArrival(stamps, Tolerance.of(config.windows(), config.grace()));
    }
  }

  private static String describe(PartitionCursor cursor) {
    return "An open transaction holds "
        + cursor.partition()
        + " at offset "
        + cursor.offset()
        + ", inside the range.";
  }
}
