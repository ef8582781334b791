package io.hexskew.key.grid;

import static org.assertj.core.api.Assertions.assertThat;

import com.uber.h3core.H3Core;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CellsTest {
  @Property(seed = "1", tries = 2000)
  void bitOperationsAgreeWithH3(
      @ForAll @DoubleRange(min = -90, max = 90) double lat,
      @ForAll @DoubleRange(min = -180, max = 180) double lng,
      @ForAll @IntRange(max = 15) int resolution,
      @ForAll @IntRange(max = 63) int bit) {
    long cell = Geo.cellAt(lat, lng, resolution);

    assertThat(Cells.isValid(cell)).isTrue();
    assertThat(Cells.resolution(cell)).isEqualTo(resolution);
    assertThat(Cells.parent(cell, resolution / 2))
        .isEqualTo(Reference.H3.cellToParent(cell, resolution / 2));
    assertThat(Cells.isValid(cell ^ (1L << bit)))
        .isEqualTo(Reference.H3.isValidCell(cell ^ (1L << bit)));
  }

  @Test
  void validityAgreesWithH3AroundPentagons() {
    for (long pentagon : Reference.H3.getPentagons(3)) {
      for (long digits = 0; digits < 512; digits++) {
        long cell = pentagon | digits << 36;
        assertThat(Cells.isValid(cell))
            .as(Cells.hex(cell))
            .isEqualTo(Reference.H3.isValidCell(cell));
      }
    }
  }

  @Test
  void placesOffEarthHaveNoCell() {
    assertThat(List.of(Geo.cellAt(91, 0, 7), Geo.cellAt(0, 361, 7), Geo.cellAt(Double.NaN, 0, 7)))
        .containsOnly(Cells.NONE);
  }

  private static final class Reference {
    static final H3Core H3 = load();

    private static H3Core load() {
      try {
        return H3Core.newInstance();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
