package io.hexskew.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** Some cells, and the keys and JSON values that vehicles in them send. */
final class Fleet {
  static final int RESOLUTION = 8;

  /** In millionths of a degree. Positions this near a cell's centre lie inside it. */
  private static final int JITTER = 1_800;

  private final SplittableRandom random = new SplittableRandom(2);
  private final StringBuilder text = new StringBuilder();
  private final long[] cells;
  private final byte[][] keys;
  private final Geo.Point[] centres;

  Fleet(int size) {
    int side = (int) Math.ceil(Math.sqrt(size));
    cells =
        IntStream.range(0, size)
            .mapToLong(
                c ->
                    Geo.cellAt(
                        25 + c % side * 0.015, -105 + Math.floorDiv(c, side) * 0.02, RESOLUTION))
            .toArray();
    keys =
        LongStream.of(cells).mapToObj(c -> Cells.hex(c).getBytes(US_ASCII)).toArray(byte[][]::new);
    centres = LongStream.of(cells).mapToObj(Geo::centre).toArray(Geo.Point[]::new);
  }

  long cell(int index) {
    return cells[index];
  }

  byte[] key(int index) {
    return keys[index];
  }

  /** Each cell's partition under murmur2. */
  int[] homes(int partitions) {
    return Stream.of(keys).mapToInt(k -> Utils.toPositive(Utils.murmur2(k)) % partitions).toArray();
  }

  /** About 120 bytes, with a position of its own somewhere in the cell. */
  byte[] value(int index, long time) {
    text.setLength(0);
    text.append("{\"vehicle\":\"bus-").append(random.nextInt(10_000, 60_000));
    text.append("\",\"ts\":").append(time);
    near(",\"lat\":", centres[index].lat());
    near(",\"lng\":", centres[index].lng());
    text.append(",\"speed\":").append(random.nextInt(80)).append('.').append(random.nextInt(10));
    text.append(",\"heading\":").append(random.nextInt(360)).append(",\"status\":\"moving\"}");
    return text.toString().getBytes(US_ASCII);
  }

  private void near(String field, double degrees) {
    text.append(field).append(Math.round(degrees * 1e6) + random.nextInt(-JITTER, JITTER));
    text.insert(text.length() - 6, '.');
  }
}
