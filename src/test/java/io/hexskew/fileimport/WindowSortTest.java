package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.KeyTrials;
import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.ValueFacts;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.model.Json;
import io.hexskew.routing.internal.KnownPartitioner;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowSortTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 9, 26, 28})
  void sortsThroughEveryLevelOfMerging(int batches) throws IOException {
    Random random = new Random(batches);
    List<PartialCounts> added = new ArrayList<>();
    ByteArrayOutputStream sorted = new ByteArrayOutputStream();
    try (WindowSort sort = new WindowSort(3)) {
      for (int b = 0; b < batches; b++) {
        List<PartialCounts> batch =
            random
                .longs(random.nextInt(20), -50, 50)
                .mapToObj(window -> counted(window, random))
                .flatMap(List::stream)
                .toList();
        sort.add(batch);
        added.addAll(batch);
      }
      sort.writeTo(sorted);
    }
    List<PartialCounts> read = new ArrayList<>();
    for (DataInputStream in = new DataInputStream(new ByteArrayInputStream(sorted.toByteArray()));
        in.available() > 0; ) {
      read.add(CountsFile.read(in).counts());
    }
    assertThat(read).isSortedAccordingTo(Comparator.comparingLong(PartialCounts::window));
    assertThat(read.stream().map(Json::write).sorted())
        .containsExactlyElementsOf(added.stream().map(Json::write).sorted().toList());
  }

  private static List<PartialCounts> counted(long window, Random random) {
    LocalAggregator counts = new LocalAggregator();
    LocalAggregator.Slot slot = counts.slot(window, random.nextInt(5));
    slot.record(0x871fb4662ffffffL, random.nextInt(100));
    slot.record(KeyDecoder.plain(("é" + random.nextInt()).getBytes(UTF_8)), 7);
    KeyTrials trials = new KeyTrials(List.of("id"), KnownPartitioner.MURMUR2, 5);
    slot.add(
        new ValueFacts(
            0x871fb4660ffffffL, 0x8a1fb46622dffffL, 3, trials.place(null, new String[] {"a"})),
        7);
    return counts.drain();
  }
}
