package io.hexskew.fileimport;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.PartialCounts;
import io.hexskew.model.Json;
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
                .mapToObj(
                    window ->
                        new PartialCounts(
                            window,
                            5,
                            new long[] {random.nextLong()},
                            new int[] {-1},
                            new long[] {1L << 40}))
                .toList();
        sort.add(batch);
        added.addAll(batch);
      }
      sort.writeTo(sorted);
    }
    List<PartialCounts> read = new ArrayList<>();
    for (DataInputStream in = new DataInputStream(new ByteArrayInputStream(sorted.toByteArray()));
        in.available() > 0; ) {
      read.add(CountsFile.read(in));
    }
    assertThat(read).isSortedAccordingTo(Comparator.comparingLong(PartialCounts::window));
    assertThat(read.stream().map(Json::write).sorted())
        .containsExactlyElementsOf(added.stream().map(Json::write).sorted().toList());
  }
}
