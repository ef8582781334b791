package io.hexskew.skew;

import static io.hexskew.skew.Traffic.PARTITIONS;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.ValueFacts;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Json;
import io.hexskew.model.Rule;
import io.hexskew.model.Window;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.History;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What alerts say of topics whose keys are no cells. */
class KeyCausesTest {
  private static final Consumer<Evaluated.Counts> TENANTS =
      c -> IntStream.range(0, 120).forEach(i -> c.add("small-" + i, i % PARTITIONS, 5, 100));

  @Test
  void aHotKeyIsNamedWithItsShare() {
    Alert alert = alert(TENANTS.andThen(c -> c.add("tenant-7", 3, 600, 100)));

    assertThat(alert.cause()).isEqualTo(Cause.HOT_KEY);
    assertThat(alert.summary())
        .contains("because key \"tenant-7\" (50% of all records) is too busy", "change the key");
    Window window = alert.window();
    assertThat(Json.write(window.topKeys().get(0)))
        .startsWith("{\"key\":\"tenant-7\",\"id\":\"")
        .endsWith("\"partition\":3,\"events\":600,\"share\":0.5,\"bytes\":60000}");
    assertThat(window.diagnosis().key()).isEqualTo(window.topKeys().get(0));
    assertThat(window)
        .extracting(Window::topKeyShare, Window::activeKeys, Window::keyError, Window::unkeyed)
        .containsExactly(0.5, 121L, null, 0L);
  }

  @Test
  void aPositionDrawsTheMapAndNeverStandsInForTheKey() {
    Alert alert =
        alert(
            TENANTS
                .andThen(c -> c.add("tenant-7", 3, 600, 100))
                .andThen(c -> locate(c, History.cell(1), 3, 600)));

    assertThat(alert.cause()).isEqualTo(Cause.HOT_KEY);
    assertThat(alert.window().topCells().get(0).events()).isEqualTo(600);
  }

  @Test
  void fewKeys() {
    Alert alert = alert(c -> IntStream.range(0, 5).forEach(i -> c.add("eu-" + i, i, 102 - i, 100)));

    assertThat(alert.cause()).isEqualTo(Cause.FEW_KEYS);
    assertThat(alert.summary())
        .contains("too few keys carry the traffic, led by key \"eu-0\" (20% of all records)");
  }

  @Test
  void keysThatCollideAreMoved() {
    assertThat(
            alert(
                    TENANTS.andThen(
                        c -> IntStream.range(0, 6).forEach(i -> c.add("big-" + i, 3, 100, 100))))
                .summary())
        .contains("busy keys share it", "move a few keys");
  }

  @Test
  void aBadPartitionerShowsEvenWhereEveryKeyIsNew() {
    Alert alert = alert(c -> IntStream.range(0, 25_000).forEach(i -> c.add("id" + i, i % 2, 1, 9)));

    assertThat(alert.cause()).isEqualTo(Cause.PARTITIONER);
    assertThat(alert.window().keyError()).isPositive();
    assertThat(alert.window().activeKeys()).isNull();
  }

  @Test
  void largeRecordsAreLedByTheHeaviestKey() {
    assertThat(alert(TENANTS.andThen(c -> c.add("/video.mp4", 3, 2, 500_000))).summary())
        .contains("as large as the others', led by key \"/video.mp4\"");
  }

  @Test
  void recordsWithoutAKeyAreToldApartByWhereTheyLand() {
    Consumer<Evaluated.Counts> favoured =
        c ->
            IntStream.range(0, PARTITIONS).forEach(p -> c.add(Cells.NONE, p, p == 3 ? 600 : 50, 9));
    Consumer<Evaluated.Counts> byPlace =
        c ->
            IntStream.range(0, PARTITIONS)
                .forEach(p -> locate(c, History.cell(p), p, p == 3 ? 600 : 50));

    assertThat(alert(TENANTS.andThen(c -> c.add(Cells.NONE, 3, 600, 100))).summary())
        .contains("it gets all the records that have no key");
    assertThat(alert(favoured).summary()).contains("sticky batches").doesNotContain("broker");
    assertThat(alert(favoured).cause()).isEqualTo(Cause.UNKEYED);
    assertThat(alert(favoured.andThen(byPlace)).summary()).contains("picks partitions by place");
  }

  @Test
  void aKeyStaysTextAndIsCut() {
    String key = "\u001b[2J\n<b>" + "x".repeat(65_536);

    Alert alert = alert(TENANTS.andThen(c -> c.add(key, 3, 600, 100)));

    assertThat(alert.summary()).contains("\\u001b[2J").doesNotContain("\u001b", "\n");
    assertThat(alert.window().topKeys().get(0).key())
        .startsWith("\u001b[2J\n<b>xxx")
        .contains("x…x")
        .hasSizeLessThanOrEqualTo(128);
  }

  private static void locate(Evaluated.Counts counts, long cell, int partition, int records) {
    for (int i = 0; i < records; i++) {
      counts.slot(partition).add(new ValueFacts(cell, Cells.NONE, 0, null), 100);
    }
  }

  private static Alert alert(Consumer<Evaluated.Counts> traffic) {
    return new Evaluated(PARTITIONS, Rule.DEFAULT)
        .windows(2, traffic)
        .restored()
        .windows(1, traffic)
        .alerts()
        .get(0);
  }
}
