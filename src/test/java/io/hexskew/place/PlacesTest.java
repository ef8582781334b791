package io.hexskew.place;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          38.7139  | -9.1394   | in Lisbon
          38.7742  | -9.1342   | in Lisbon
          30.2672  | -97.7431  | in Austin
          37.7766  | -122.3955 | in San Francisco
          37.8044  | -122.2712 | in Oakland
          51.5308  | -0.1238   | in London
          48.8584  | 2.2945    | in Paris
          -23.5505 | -46.6333  | in São Paulo
          35.6812  | 139.7671  | in Tokyo
          40.7357  | -74.1724  | in Newark
          40.675   | -74.145   | in Bayonne
          40.76    | -74.025   | in Weehawken
          40.748   | -73.995   | in New York City
          39.36    | -11       | 140 km west of Peniche, Portugal
          37.0     | -8.99     | near Sagres
          -16.8    | -179.9    | 88 km south-east of Labasa, Fiji
          90       | 0         | 1,310 km north of Longyearbyen, Svalbard & Jan Mayen
          """)
  void namesAPosition(double lat, double lng, String place) {
    assertThat(Places.at(lat, lng)).isEqualTo(place);
  }

  @ParameterizedTest
  @CsvSource({"H3, 8, 3", "S2, 13, 6", "GEOHASH, 6, 3", "QUADKEY, 15, 8"})
  void namesACellOfAnyGridAndAWideOneByItsLargestTown(Grid grid, int fine, int wide) {
    assertThat(Places.of(Geo.cellAt(grid, 40.4168, -3.7038, fine))).isEqualTo("in Madrid");
    assertThat(Places.of(Geo.cellAt(grid, 40.4168, -3.7038, wide))).isEqualTo("around Madrid");
  }

  @Test
  void cellsOfOneTownAreToldApartByDistanceAndDirection() {
    List<Long> cells =
        List.of(
            Geo.cellAt(30.2672, -97.7431, 9),
            Geo.cellAt(30.33, -97.7431, 9),
            Geo.cellAt(30.22, -97.79, 9),
            Geo.cellAt(38.7742, -9.1342, 9));

    assertThat(Places.apart(cells))
        .containsExactly(
            "in Austin",
            "in Austin, 7 km north of its centre",
            "in Austin, 7 km south-west of its centre",
            "in Lisbon");
  }

  @Test
  void failedFixesAreNowhere() {
    assertThat(Places.of(Geo.cellAt(0, 0, 8))).isNull();
  }

  @Test
  void theResourcesStayUnderThreeMegabytes() {
    File[] files = new File("src/main/resources/io/hexskew/place").listFiles();
    assertThat(Arrays.stream(files).mapToLong(File::length).sum()).isLessThan(3_000_000);
  }
}
