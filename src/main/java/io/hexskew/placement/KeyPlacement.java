package io.hexskew.placement;

import io.hexskew.model.Placing;
import io.hexskew.placement.Hashes.Hash;
import io.hexskew.routing.internal.RoutingTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Tests the ways in which the key itself can decide a record's partition. */
final class KeyPlacement {
  /** {@code second} is the partitioner of the other clients, where they are mixed. */
  record Found(Placing placing, @Nullable String second) {}

  private final Rows rows;
  private final Column keys;
  private final int[] keyed;
  private final int partitions;

  KeyPlacement(Rows rows, Column keys) {
    this.rows = rows;
    this.keys = keys;
    keyed = rows.all().filter(keys::has).toArray();
    partitions = rows.partitions();
  }

  /** By a hash on today's partition count or an earlier one, by two hashes, or by a table. */
  Optional<Found> find(Supplier<Optional<RoutingTable>> published) {
    if (keyed.length == 0) {
      return Optional.empty();
    }
    Hash hash = Hashes.explaining(rows, keyed, keys, partitions).orElse(null);
    int missed = hash == null ? keyed.length : missedBy(hash).length;
    RoutingTable table = missed == 0 ? null : published.get().orElse(null);
    if (table != null
        && Hashes.explains(rows, keyed, routed(table))
        && missedBy(routed(table)).length < missed) {
      return Optional.of(new Found(Placing.byTable(table.version(), table.toJson()), null));
    }
    if (hash != null && missed == 0) {
      return Optional.of(new Found(Placing.byKey(hash.label(), null), null));
    }
    return stale()
        .or(this::mixed)
        .or(
            () ->
                Optional.ofNullable(hash)
                    .map(most -> new Found(Placing.byKey(most.label(), null), null)));
  }

  /** The share of the keyed records that are not on their key's main partition. */
  double scattered() {
    Map<List<Integer>, Double> shares = new HashMap<>();
    for (int row : keyed) {
      shares.merge(List.of(keys.at(row), rows.partition(row)), rows.weight(row), Double::sum);
    }
    Map<Integer, Double> main = new HashMap<>();
    shares.forEach((pair, share) -> main.merge(pair.get(0), share, Math::max));
    return keyed.length == 0
        ? 0
        : 1 - main.values().stream().mapToDouble(share -> share).sum() / rows.weightOf(keys::has);
  }

  private Optional<Found> stale() {
    return earlierCounts(rows.partitionsInUse())
        .boxed()
        .flatMap(
            count ->
                proved(keyed, count).stream()
                    .map(hash -> new Found(Placing.byKey(hash.label(), count), null)))
        .findFirst();
  }

  /** Two kinds of client, or records from before and after partitions were added. */
  private Optional<Found> mixed() {
    Hash first =
        Hashes.known().min(Comparator.comparingInt(hash -> missedBy(hash).length)).orElseThrow();
    int[] rest = missedBy(first);
    Placing placing = Placing.byKey(first.label(), null);
    int inUse = IntStream.of(rest).map(rows::partition).max().orElse(0) + 1;
    return proved(rest, partitions)
        .map(second -> new Found(placing, second.label()))
        .or(
            () ->
                earlierCounts(inUse).anyMatch(count -> proved(rest, count).isPresent())
                    ? Optional.of(new Found(placing, null))
                    : Optional.empty());
  }

  /** With few keys, the last partitions of an earlier count may be empty too. */
  private IntStream earlierCounts(int inUse) {
    return IntStream.range(inUse, Math.min(partitions, 2 * inUse + 1));
  }

  private Optional<Hash> proved(int[] chosen, int count) {
    return Hashes.explaining(rows, chosen, keys, count)
        .filter(hash -> Hashes.isProof(rows, chosen, keys, hash, count));
  }

  private int[] missedBy(Hash hash) {
    return missedBy(row -> hash.of(keys, row, partitions));
  }

  private int[] missedBy(IntUnaryOperator partitionOfRow) {
    return IntStream.of(keyed)
        .filter(row -> partitionOfRow.applyAsInt(row) != rows.partition(row))
        .toArray();
  }

  private IntUnaryOperator routed(RoutingTable table) {
    return row -> {
      ConsumerRecord<byte[], byte[]> record = rows.records().get(row);
      return table.partition(record.key(), record.value());
    };
  }
}
