package io.hexskew.key.grid;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.geometry.S2CellId;
import com.google.common.geometry.S2LatLng;
import io.hexskew.key.grid.Geo.Point;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class GridTest {
  @ParameterizedTest
  @CsvSource({
    "GEOHASH,57.64911,10.40744,11,u4pruydqqvj",
    "GEOHASH,42.605,-5.603,5,ezs42",
    "QUADKEY,-50,-20,3,213",
    "S2,40.7128,-74.006,8,89c25"
  })
  void spellsKnownCells(Grid grid, double lat, double lng, int resolution, String text) {
    long cell = Geo.cellAt(grid, lat, lng, resolution);
    assertThat(Cells.text(cell)).isEqualTo(text);
    assertThat(grid.parse(text)).isEqualTo(cell);
  }

  @ParameterizedTest
  @EnumSource
  void everyCellIsConsistent(Grid grid) {
    Random random = new Random(12);
    for (int i = 0; i < 500; i++) {
      int resolution = random.nextInt(3, grid.maxResolution() + 1);
      long cell =
          Geo.cellAt(grid, random.nextDouble(-60, 60), random.nextDouble(-130, 130), resolution);
      Point centre = Geo.centre(cell);
      assertThat(Grid.of(cell)).isEqualTo(grid);
      assertThat(grid.holds(cell)).isTrue();
      assertThat(Cells.resolution(cell)).isEqualTo(resolution);
      assertThat(grid.parse(Cells.text(cell))).isEqualTo(cell);
      assertThat(Cells.ofHex(Cells.hex(cell))).isEqualTo(cell);
      assertThat(Geo.cellAt(grid, centre.lat(), centre.lng(), resolution)).isEqualTo(cell);
      assertThat(Cells.parent(cell, resolution - 1))
          .isEqualTo(Geo.cellAt(grid, centre.lat(), centre.lng(), resolution - 1));
      assertThat(turnsLeft(Geo.boundary(cell))).isTrue();
      assertThat(Geo.neighbours(cell)).hasSizeBetween(4, 6);
      LongStream.of(Geo.neighbours(cell))
          .forEach(other -> assertThat(Geo.neighbours(other)).contains(cell));
    }
  }

  @ParameterizedTest
  @EnumSource
  void findsNullIsland(Grid grid) {
    assertThat(Geo.isNullIsland(Geo.cellAt(grid, 0, 0, 8))).isTrue();
    assertThat(Geo.isNullIsland(Geo.cellAt(grid, 6.5, 3.4, 8))).isFalse();
    assertThat(Geo.isNullIsland(Geo.cellAt(grid, 6.5, 3.4, 2))).as("Lagos").isFalse();
  }

  @Test
  void anS2LeafCountsAsItsAncestor() {
    S2CellId leaf = S2CellId.fromLatLng(S2LatLng.fromDegrees(30.25, -97.75));
    assertThat(Cells.text(Grid.S2.ofNumber(leaf.id()))).isEqualTo(leaf.parent(28).toToken());
  }

  @ParameterizedTest
  @CsvSource({
    "GEOHASH,u4a",
    "GEOHASH,u4pruydqqvjuu",
    "QUADKEY,124",
    "S2,89c22",
    "S2,f1",
    "S2,0",
    "H3,89c25"
  })
  void takesNothingElseForACell(Grid grid, String text) {
    assertThat(grid.parse(text)).isEqualTo(Cells.NONE);
  }

  private static boolean turnsLeft(List<Point> corners) {
    Point a = corners.get(0);
    Point b = corners.get(1);
    Point c = corners.get(3);
    return (b.lng() - a.lng()) * (c.lat() - a.lat()) > (b.lat() - a.lat()) * (c.lng() - a.lng());
  }
}
