package io.hexskew.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.hexskew.finding.LoadByKey;
import io.hexskew.finding.ShareIntervals;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.page.Shape;
import it.unimi.dsi.fastutil.longs.LongList;
import org.junit.jupiter.api.Test;

class PeriodLoadTest {
  private static final long DOWNTOWN = Geo.cellAt(30.27, -97.74, 9);
  private static final long AIRPORT = Geo.cellAt(30.2, -97.67, 9);

  @Test
  void aCellOnSeveralPartitionsIsRankedByItsTotal() {
    LoadByKey load = new LoadByKey();
    load.add(DOWNTOWN, 0, 30);
    load.add(DOWNTOWN, 2, 40);
    load.add(AIRPORT, 0, 50);
    TopList top =
        TopList.of(
            load, new LoadByKey(), Cells::text, ShareIntervals.ofCells(), Budget.forOneOf(1));

    assertThat(top.all())
        .extracting(TopList.Entry::name, TopList.Entry::partition, TopList.Entry::events)
        .containsExactly(tuple(Cells.hex(DOWNTOWN), 2, 70L), tuple(Cells.hex(AIRPORT), 0, 50L));
    assertThat(top.all().get(0).place()).isEqualTo("in Austin");
    assertThat(top.byPartition().get(0))
        .extracting(TopList.Entry::events)
        .containsExactly(50L, 30L);
    assertThat(Atlas.of(load, Budget.forOneOf(1)).note()).isEmpty();
  }

  @Test
  void mergingIntoParentsKeepsEveryPartitionsRecords() {
    LoadByKey load = new LoadByKey();
    for (int i = 0; i < 900; i++) {
      load.add(Geo.cellAt(30 + i * 0.004, -97, 9), i % 3, 1 + i % 3);
    }
    Atlas atlas = Atlas.of(load, new Budget(0, 0, 50, 1000, 30, 0));

    long[] drawn = new long[3];
    for (Shape shape : atlas.layer().shapes()) {
      for (int i = 0; i < shape.on().length; i += 2) {
        drawn[(int) shape.on()[i]] += shape.on()[i + 1];
      }
    }
    assertThat(drawn).containsExactly(300, 600, 900);
    assertThat(atlas.layer().shapes()).hasSizeBetween(8, 50);
    assertThat(atlas.note()).startsWith("900 cells are too many to draw");
  }

  @Test
  void mixedResolutionsAreNamed() {
    LoadByKey load = new LoadByKey();
    load.add(DOWNTOWN, 0, 1);
    load.add(Cells.parent(DOWNTOWN, 6), 1, 1);
    Atlas atlas = Atlas.of(load, Budget.forOneOf(1));

    assertThat(atlas.layer().shapes()).extracting(Shape::resolution).containsExactly(6, 9);
    assertThat(atlas.note()).startsWith("Resolutions 6 to 9 are mixed");
  }

  @Test
  void theHistogramStepsDouble() {
    Histogram histogram = Histogram.of("cell", LongList.of(1, 2, 3, 4, 7, 23, 20), 60);

    assertThat(histogram.bars())
        .extracting(Histogram.Bar::range, Histogram.Bar::keys, Histogram.Bar::share)
        .containsExactly(
            tuple("1", "1", "1.7%"),
            tuple("2–3", "2", "8.3%"),
            tuple("4–7", "2", "18%"),
            tuple("8–15", "0", "0%"),
            tuple("16–31", "2", "72%"));
    assertThat(histogram.holdingHalf()).isEqualTo("2 cells");
  }
}
