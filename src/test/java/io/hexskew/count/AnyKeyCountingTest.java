package io.hexskew.count;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.CountedKey;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.model.Json;
import io.hexskew.testing.History;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that hold no cell, through both stages of counting. */
class AnyKeyCountingTest {
  private static final int PARTITIONS = 12;

  private final LocalAggregator reader = new LocalAggregator();
  private final Map<Integer, PartialCounts> merged = new HashMap<>();

  @ParameterizedTest
  @ValueSource(ints = {777, Integer.MAX_VALUE})
  void isExactUpToTheStatedNumberOfKeys(int drainEvery) {
    for (int i = 0; i < 2 * PartialCounts.EXACT_KEYS; i++) {
      add("key-" + i % PartialCounts.EXACT_KEYS);
      if (i % drainEvery == drainEvery - 1) {
        drain();
      }
    }
    add("key-7");

    WindowSummary window = window();
    assertThat(window.keyError()).isZero();
    assertThat(window.keys().distinct()).isEqualTo(PartialCounts.EXACT_KEYS);
    assertThat(window.keys().top()[0])
        .extracting(Busy::text, Busy::events, Busy::bytes)
        .containsExactly("key-7", 3L, 30L);
  }

  /** Often drained, the sketch of the merge does the work, and otherwise the reader's. */
  @ParameterizedTest
  @ValueSource(ints = {9_000, 70_000, Integer.MAX_VALUE})
  void amongUniqueKeysTheBusyOnesAreWithinTheStatedError(int drainEvery) {
    int records = 200_000;
    Random random = new Random(drainEvery);
    Map<String, Long> busy = new HashMap<>();
    long[] counts = new long[PARTITIONS];
    for (int i = 0; i < records; i++) {
      // The latecomer finds every exact row taken.
      double draw = random.nextDouble();
      String key = draw < 0.05 ? "hot" : draw < 0.07 && i > records / 2 ? "latecomer" : "id" + i;
      busy.compute(
          key, (name, soFar) -> name.startsWith("id") ? null : soFar == null ? 1 : soFar + 1);
      counts[add(key)]++;
      assertThat(reader.rows()).isLessThan(3 * PartialCounts.EXACT_KEYS);
      if (i % drainEvery == drainEvery - 1) {
        drain();
      }
    }

    WindowSummary window = window();
    assertThat(window.each(PARTITIONS, PartitionLoad::events)).isEqualTo(counts);
    assertThat(window.keyError()).isBetween(1L, records / 1000L);
    assertThat(merged.values().stream().mapToInt(PartialCounts::size).sum()).isLessThan(50_000);
    assertThat(Stream.of(window.keys().top()).limit(2))
        .allSatisfy(
            key ->
                assertThat(busy.get(key.text()))
                    .isBetween(key.events(), key.events() + window.keyError()));
  }

  @Test
  void cellsStayExactBesideAnyNumberOfBrokenKeys() {
    for (int i = 0; i < 60_000; i++) {
      add("id" + i);
      reader.slot(0, 3).record(History.cell(i % 50), 10);
    }

    WindowSummary window = window();
    assertThat(window.keyedByCells()).isTrue();
    assertThat(window.total(window.unkeyed())).isEqualTo(60_000);
    assertThat(window.keys().sizes()).containsExactly(1_200);
  }

  @Test
  void onlyTheBusiestKeysLeaveTheReaderWithTheirText() {
    IntStream.range(0, 5_000).forEach(i -> add("rare-" + i));
    IntStream.range(0, 500).forEach(i -> add("busy-" + i % 10));
    reader.slot(0, 1).record(KeyDecoder.plain("heavy".getBytes(UTF_8)), 1_000_000);

    String shuffled = Json.write(reader.drain());

    assertThat(shuffled.split("rare-", -1).length).isLessThan(500);
    assertThat(shuffled).contains("busy-0", "busy-9", "heavy");
  }

  private int add(String text) {
    CountedKey key = KeyDecoder.plain(text.getBytes(UTF_8));
    int partition = OpaqueKey.murmur2(key.id()) % PARTITIONS;
    reader.slot(0, partition).record(key, 10);
    return partition;
  }

  private void drain() {
    reader.drain().forEach(counts -> merged.merge(counts.bucket(), counts, PartialCounts::plus));
  }

  private WindowSummary window() {
    drain();
    return merged.values().stream()
        .map(counts -> WindowSummary.of(counts, 10))
        .reduce(WindowSummary.empty(0), (some, more) -> some.plus(more, 10));
  }
}
