package io.hexskew.inspect;

import io.hexskew.key.CellFields;
import io.hexskew.key.PlaceFields;
import io.hexskew.key.PlaceFields.Pair;
import io.hexskew.key.Shown;
import io.hexskew.key.ValueCells;
import io.hexskew.key.ValueSample;
import io.hexskew.key.grid.Cells;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether the values hold a cell or a position, and which options would read it. */
final class ValueSurvey {
  /** About five square kilometres a cell: a city has some hundreds. */
  private static final int USUAL_RESOLUTION = 7;

  private static final int KEPT = 100;

  private final CellFields given;
  private final List<ByteBuffer> kept = new ArrayList<>();
  private final Random random = new Random(0);
  private int offered;

  ValueSurvey(CellFields given) {
    this.given = given;
  }

  /** Keeps a few values, each as likely as any other, since partitions arrive one after another. */
  void add(byte @Nullable [] value) {
    ByteBuffer bytes = ByteBuffer.wrap(value == null ? new byte[0] : value);
    int at = random.nextInt(++offered);
    if (kept.size() < KEPT) {
      kept.add(bytes);
    } else if (at < KEPT) {
      kept.set(at, bytes);
    }
  }

  Inspection.Values values() {
    if (given.cell() != null || given.lat() != null) {
      return new Inspection.Values(given, readable(given), false, List.of());
    }
    List<CellFields> found = candidates().stream().filter(fields -> readable(fields) > 0).toList();
    if (found.isEmpty()) {
      return new Inspection.Values(null, 0, false, List.of());
    }
    CellFields best = found.stream().max(Comparator.comparingDouble(this::readable)).orElseThrow();
    return new Inspection.Values(
        best,
        readable(best),
        given.resolution() == null && best.cell() == null,
        found.stream().filter(other -> !other.equals(best)).map(ValueSurvey::name).toList());
  }

  private List<CellFields> candidates() {
    ValueSample sample = sample();
    int resolution = given.resolution() == null ? USUAL_RESOLUTION : given.resolution();
    Stream<CellFields> cells =
        PlaceFields.cells(sample).stream()
            .map(field -> new CellFields(field, null, null, given.resolution()));
    Stream<CellFields> positions =
        PlaceFields.positions(sample).stream()
            .map(
                pair ->
                    PlaceFields.isGeoJson(pair)
                        ? new CellFields(null, null, null, resolution)
                        : new CellFields(null, pair.lat(), pair.lng(), resolution));
    return Stream.concat(cells, positions).distinct().limit(10).toList();
  }

  private ValueSample sample() {
    ValueSample sample = new ValueSample(List.of());
    for (int i = 0; i < kept.size() && !sample.isFull(); i++) {
      sample.addJson(ValueCells.json(kept.get(i)));
    }
    return sample;
  }

  private double readable(CellFields fields) {
    ValueCells cells = new ValueCells(fields);
    return (double) kept.stream().filter(value -> cells.cellOf(value) != Cells.NONE).count()
        / kept.size();
  }

  private static String name(CellFields fields) {
    if (fields.lat() != null && fields.lng() != null) {
      return new Pair(fields.lat(), fields.lng()).toString();
    }
    return fields.cell() == null ? "a GeoJSON point" : Shown.text(fields.cell());
  }
}
