package io.hexskew.place;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.place.Contours.Layer;
import java.awt.geom.Path2D;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContoursTest {
  private static final Contours CONTOURS = new Contours();

  @ParameterizedTest
  @CsvSource({
    "Madrid, 40.42, -3.70, true",
    "the Bay of Biscay, 45.5, -4, false",
    "Lake Michigan, 43, -87, false",
    "the Caspian Sea, 42, 50.5, false",
    "Chukotka east of 180°, 67.5, -179, true",
    "the Bering Sea, 58, 179.9, false",
    "Antarctica, -82, 40, true"
  })
  void landIsLandAtEveryScale(String where, double lat, double lng, boolean land) {
    for (Box box : List.of(Box.around(lat, lng, 0.5), Box.around(lat, lng, 12), Box.WORLD)) {
      double step = box.height() / 1000;
      Map<Layer, List<int[]>> layers = CONTOURS.within(box, step);
      double x = (lng - box.west()) / step;
      double y = (lat - box.south()) / step;
      boolean dry =
          filled(layers.get(Layer.LAND)).contains(x, y)
              && !filled(layers.get(Layer.LAKES)).contains(x, y);
      assertThat(dry).as("%s in %s", where, box).isEqualTo(land);
    }
  }

  @Test
  void aBoxHoldsItsOwnBordersAndLittleOfTheContinent() {
    Map<Layer, List<int[]>> basel = CONTOURS.within(Box.around(47.56, 7.59, 0.5), 0.001);
    assertThat(basel.get(Layer.COUNTRIES)).isNotEmpty();
    assertThat(basel.get(Layer.LAND).stream().mapToInt(ring -> ring.length).sum()).isLessThan(400);
    assertThat(basel.get(Layer.LAKES)).isEmpty();
  }

  private static Path2D filled(List<int[]> rings) {
    Path2D path = new Path2D.Double(Path2D.WIND_EVEN_ODD);
    for (int[] ring : rings) {
      path.moveTo(ring[0], ring[1]);
      for (int i = 2; i < ring.length; i += 2) {
        path.lineTo(
            path.getCurrentPoint().getX() + ring[i], path.getCurrentPoint().getY() + ring[i + 1]);
      }
      path.closePath();
    }
    return path;
  }
}
