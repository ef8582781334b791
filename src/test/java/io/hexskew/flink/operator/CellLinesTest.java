package io.hexskew.flink.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.LocalAggregator;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.CellCounts;
import io.hexskew.model.Json;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CellLinesTest {
  @ParameterizedTest
  @ValueSource(ints = {15_000, 150_000})
  void aWindowOfUniqueKeysKeepsItsBusyKeyAndItsTotalButNoText(int records) {
    LocalAggregator reader = new LocalAggregator();
    for (int i = 0; i < records; i++) {
      String key = i % 20 == 0 ? "tenant-7" : "tenant-7-" + i;
      reader.slot(0, i % 20).record(KeyDecoder.plain(key.getBytes(UTF_8)), 10);
    }

    List<CellCounts> lines =
        reader.drain().stream()
            .map(counts -> CellLines.of("orders", counts, null))
            .filter(Objects::nonNull)
            .toList();

    assertThat(lines.stream().mapToLong(CellCounts::keyedRecords).sum()).isEqualTo(records);
    assertThat(Json.write(lines))
        .contains(Cells.hex(OpaqueKey.idOf("tenant-7".getBytes(UTF_8))))
        .doesNotContain("tenant")
        .hasSizeLessThan(2_000);
  }
}
