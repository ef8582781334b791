package io.hexskew.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Json;
import io.hexskew.place.Box;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellLayerTest {
  @Test
  void theOutlinesOfOneResolutionCoverTheMapExactlyOnce() {
    double area =
        IntStream.range(0, 181 * 360)
            .mapToLong(i -> Geo.cellAt(i % 181 - 90, Math.floorDiv(i, 181) - 180, 1))
            .distinct()
            .mapToDouble(cell -> area(Shape.of(cell).ring()))
            .sum();

    assertThat(area).isCloseTo(360 * 180, within(1.0));
  }

  @ParameterizedTest
  @CsvSource({"H3, 8", "S2, 13", "GEOHASH, 6", "QUADKEY, 15", "GEOHASH, 12"})
  void aCellOfAnyGridLiesOnItsPositionUnderItsOwnName(Grid grid, int resolution) {
    long cell = Geo.cellAt(grid, 38.71, -9.14, resolution);
    Shape shape = Shape.of(cell, 0, 1);

    assertThat(shape.box().holds(38.71, -9.14)).isTrue();
    assertThat(area(shape.ring())).isLessThan(0.001);
    assertThat(grid.parse(shape.cell())).isEqualTo(cell);
  }

  @Test
  void theMapOpensWithoutAStrayUnlessThatIsTheBusiest() {
    assertThat(lisbonAndNullIsland(1).opening().holds(0, 0)).isFalse();
    assertThat(lisbonAndNullIsland(1).all().holds(0, 0)).isTrue();
    assertThat(lisbonAndNullIsland(1000).opening().holds(0, 0)).isTrue();
  }

  @Test
  void cellsOnBothSidesOfTheAntimeridianMakeANarrowBox() {
    Box all = CellLayer.of(List.of(at(-17, 179.9, 1), at(-17, -179.9, 1))).all();

    assertThat(all.width()).isBetween(0.2, 0.25);
  }

  @Test
  void aBaseMapHoldsOnlyWhatItsMapsNeedAndThatOnce() {
    BaseMap base = new BaseMap();
    base.cover(CellLayer.of(lisbon()));
    String once = Json.write(base.drawing());
    base.cover(CellLayer.of(lisbon().subList(1, 20)));

    assertThat(base.drawing().towns())
        .extracting(BaseMap.Label::name)
        .contains("Lisbon", "Almada", "Porto", "Madrid")
        .doesNotContain("Berlin", "Austin", "Tokyo");
    assertThat(Json.write(base.drawing())).isEqualTo(once).hasSizeLessThan(150_000);
  }

  @Test
  void aWideMapHasDetailAroundTheCellsThatAreAskedFor() {
    CellLayer layer =
        CellLayer.of(
            List.of(
                at(38.71, -9.14, 9), at(38.75, -9.2, 1), at(35.68, 139.77, 1), at(35.7, 139.7, 1)));
    BaseMap base = new BaseMap();
    base.cover(layer);
    assertThat(base.drawing().towns()).extracting(BaseMap.Label::name).doesNotContain("Barreiro");

    base.detail(layer, Geo.cellAt(38.71, -9.14, 8));
    assertThat(base.drawing().towns())
        .extracting(BaseMap.Label::name)
        .contains("Barreiro", "Tokyo");
  }

  private static List<Shape> lisbon() {
    return IntStream.range(0, 20).mapToObj(i -> at(38.7 + i * 0.005, -9.14, 10)).toList();
  }

  private static CellLayer lisbonAndNullIsland(long failedFixes) {
    List<Shape> shapes = new ArrayList<>(lisbon());
    shapes.add(at(0, 0, failedFixes));
    return CellLayer.of(shapes);
  }

  private static Shape at(double lat, double lng, long records) {
    return Shape.of(Geo.cellAt(lat, lng, 8), 0, records);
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
