package io.hexskew.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AtlasTest {
  private static final long DOWNTOWN = Geo.cellAt(30.27, -97.74, 9);
  private static final long AIRPORT = Geo.cellAt(30.2, -97.67, 9);
  private static final long[] COUNTS = {1, 1, 1};

  @Test
  void aCellOnSeveralPartitionsIsRankedByItsTotal() {
    CellLoad load = new CellLoad();
    load.add(DOWNTOWN, 0, 30);
    load.add(DOWNTOWN, 2, 40);
    load.add(AIRPORT, 0, 50);
    Atlas atlas = Atlas.of(load, COUNTS, Budget.forOneOf(1));

    assertThat(atlas.top())
        .extracting(Atlas.Named::cell, Atlas.Named::partition, Atlas.Named::events)
        .containsExactly(tuple(Cells.hex(DOWNTOWN), 2, 70L), tuple(Cells.hex(AIRPORT), 0, 50L));
    assertThat(atlas.topByPartition().get(0))
        .extracting(Atlas.Named::events)
        .containsExactly(50L, 30L);
    assertThat(atlas.note()).isEmpty();
  }

  @Test
  void mergingIntoParentsKeepsEveryPartitionsRecords() {
    CellLoad load = new CellLoad();
    for (int i = 0; i < 900; i++) {
      load.add(Geo.cellAt(30 + i * 0.004, -97, 9), i % 3, 1 + i % 3);
    }
    Atlas atlas = Atlas.of(load, COUNTS, new Budget(0, 0, 50, 1000, 30));

    long[] drawn = new long[3];
    for (Atlas.Hexagon hexagon : atlas.hexagons()) {
      for (int i = 0; i < hexagon.on().length; i += 2) {
        drawn[(int) hexagon.on()[i]] += hexagon.on()[i + 1];
      }
    }
    assertThat(drawn).containsExactly(300, 600, 900);
    assertThat(atlas.hexagons()).hasSizeBetween(8, 50);
    assertThat(atlas.note()).startsWith("900 cells are too many to draw");
    assertThat(atlas.top()).allMatch(named -> Cells.resolution(Cells.ofHex(named.cell())) == 9);
  }

  @Test
  void mixedResolutionsAreDrawnCoarseFirstAndNamed() {
    CellLoad load = new CellLoad();
    load.add(DOWNTOWN, 0, 1);
    load.add(Cells.parent(DOWNTOWN, 6), 1, 1);
    Atlas atlas = Atlas.of(load, COUNTS, Budget.forOneOf(1));

    assertThat(atlas.hexagons())
        .extracting(h -> Cells.resolution(Cells.ofHex(h.cell())))
        .containsExactly(6, 9);
    assertThat(atlas.note()).startsWith("Resolutions 6 to 9 are mixed");
  }

  @Test
  void theOutlinesOfOneResolutionCoverTheMapExactlyOnce() {
    double area =
        IntStream.range(0, 181 * 360)
            .mapToLong(i -> Geo.cellAt(i % 181 - 90, Math.floorDiv(i, 181) - 180, 1))
            .distinct()
            .mapToDouble(cell -> area(Outline.of(cell)))
            .sum();

    assertThat(area).isCloseTo(360 * 180, within(1.0));
  }

  @Test
  void theHistogramStepsDouble() {
    Histogram histogram = Histogram.of(LongList.of(1, 2, 3, 4, 7, 23, 20));

    assertThat(histogram.bars())
        .extracting(Histogram.Bar::range, Histogram.Bar::cells, Histogram.Bar::share)
        .containsExactly(
            tuple("1", "1", "2%"),
            tuple("2–3", "2", "8%"),
            tuple("4–7", "2", "18%"),
            tuple("8–15", "0", "0%"),
            tuple("16–31", "2", "72%"));
    assertThat(histogram.holdingHalf()).isEqualTo("2 cells");
  }

  private static double area(double[] ring) {
    double twice = 0;
    for (int i = 0; i < ring.length; i += 2) {
      int next = (i + 2) % ring.length;
      twice += ring[i] * ring[next + 1] - ring[next] * ring[i + 1];
    }
    return Math.abs(twice) / 2;
  }
}
