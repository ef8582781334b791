package io.hexskew.flink.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Alert;
import io.hexskew.model.Rule;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.Rules;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncidentGaugesTest {
  private Evaluated topic = new Evaluated(12, Rule.DEFAULT);
  private Consumer<Evaluated.Counts> background = counts -> counts.even(100);
  private final RegisteredGauges registered = new RegisteredGauges();
  private final IncidentGauges gauges =
      new IncidentGauges(new GaugeScope(registered.root(), "topic", "t"));

  @ParameterizedTest
  @CsvSource({"H3, 8", "S2, 13", "GEOHASH, 6", "QUADKEY, 15"})
  void theAlertAndTheGaugesNameThePlaceOnEveryGrid(Grid grid, int resolution) {
    long cell = Geo.cellAt(grid, 38.7139, -9.1394, resolution);
    windows(3, counts -> counts.add(cell, 3, 1200, 100));

    Alert alert = topic.alerts().get(0);
    assertThat(alert.place()).isEqualTo("in Lisbon");
    assertThat(alert.summary()).contains("cell " + grid.text(cell) + " in Lisbon (38.71");
    assertThat(known())
        .containsEntry("/in Lisbon/place", 1.0)
        .containsEntry("/partition", 3.0)
        .containsEntry("/ratio", 6.5)
        .hasEntrySatisfying("/lat", lat -> assertThat(lat).isBetween(38.70, 38.73))
        .doesNotContainKey("/lagging");
  }

  @Test
  void aCalmTopicHasNoSeriesAndAnIncidentThatIsOverNoValue() {
    windows(3, counts -> {});
    assertThat(registered.values()).isEmpty();

    windows(3, counts -> counts.add(Geo.cellAt(39.36, -11, 7), 3, 2400, 100));
    assertThat(known()).containsKey("/140 km west of Peniche, Portugal/place");

    windows(3, counts -> {});
    assertThat(known()).isEmpty();
    assertThat(topic.alerts())
        .extracting(Alert::place)
        .containsOnly("140 km west of Peniche, Portugal");
  }

  @Test
  void noLabelHoldsAKeyOrAFigureSoALongIncidentAddsNoSeries() {
    background =
        counts -> IntStream.range(0, 120).forEach(i -> counts.add("user-" + i, i % 12, 10, 100));
    windows(3, counts -> counts.add("alice@example.com", 3, 100, 10_000));
    assertThat(topic.alerts().get(0).summary()).contains("alice@example.com");
    List<String> series = List.copyOf(registered.values().keySet());

    for (int size = 10_000; size < 30_000; size += 2_000) {
      int bytes = size;
      windows(1, counts -> counts.add("alice@example.com", 3, 100, bytes));
    }

    assertThat(registered.values().keySet()).containsExactlyElementsOf(series);
    assertThat(series)
        .anyMatch(name -> name.startsWith("/t/acute/bytes/large_records/its records are"))
        .noneMatch(name -> name.contains("alice"));
    assertThat(topic.alerts().get(0).place()).isNull();
  }

  @Test
  void aRoamingHotCellLeavesNoSeriesOfAnOldPlace() {
    topic = new Evaluated(12, Rules.lasting(Duration.ZERO));
    for (int i = 0; i < 20; i++) {
      long cell = Geo.cellAt(39, -12 - i, 7);
      windows(3, counts -> counts.add(cell, 3, 2400, 100));
      assertThat(known().keySet().stream().filter(name -> name.endsWith("place"))).hasSize(1);
      assertThat(known()).containsKey("/lng");
      windows(3, counts -> {});
    }

    assertThat(registered.values()).hasSizeLessThan(10);
  }

  private void windows(int count, Consumer<Evaluated.Counts> hot) {
    for (int i = 0; i < count; i++) {
      topic.windows(1, hot.andThen(background));
      gauges.show(topic.evaluator());
    }
  }

  private Map<String, Double> known() {
    return registered.values().entrySet().stream()
        .filter(gauge -> !gauge.getValue().isNaN())
        .collect(
            Collectors.toMap(
                gauge -> gauge.getKey().replace("incident_", "").substring("/t".length()),
                Map.Entry::getValue));
  }
}
