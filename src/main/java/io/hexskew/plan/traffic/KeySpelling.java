package io.hexskew.plan.traffic;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.hexskew.key.Key;
import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Scope;
import io.hexskew.routing.internal.KnownPartitioner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How producers spell a key, so that a cell or key that a run knows by its id can be hashed again.
 *
 * @param example null unless the run counted cells
 * @param sampled the example is a key that a producer wrote
 */
record KeySpelling(
    RunRows rows, KeySpace space, @Nullable Key example, String form, boolean sampled) {
  static KeySpelling of(TopicTraffic traffic, KeyCensus census) {
    RunRows rows = traffic.rows();
    Scope.Keying sample = traffic.scope().keys();
    KeySpace space =
        sample == null ? KeySpace.H3 : new KeySpace(Grid.named(sample.grid()), sample.field());
    if (census.size() == 0 || rows.isOpaque()) {
      return new KeySpelling(rows, space, null, Scope.Keying.OPAQUE, false);
    }
    Key seen = sample == null ? null : space.parse(sample.example());
    if (sample != null && seen != null) {
      // Under mask-keys the example is the bare cell, so only the sample knows the form.
      return new KeySpelling(rows, space, seen, sample.form(), true);
    }
    KeySpace bare = new KeySpace(Grid.of(census.id(0)), null);
    Key cell = requireNonNull(bare.parse(Cells.text(census.id(0)).getBytes(US_ASCII)));
    return new KeySpelling(rows, bare, cell, cell.form(), false);
  }

  boolean hasSuffix() {
    return form.equals("salted") || (example != null && example.suffix() != null);
  }

  int partition(long id, KnownPartitioner known, int partitions) {
    return example == null
        ? known.partition(id, rows.fnv1a(id), partitions)
        : known.partition(example.respell(id), id, partitions);
  }

  /** The finest resolution that the run counted, or the grid's where it counted no cells. */
  int finest() {
    return example == null
        ? space.grid().maxResolution()
        : IntStream.of(rows.resolutions()).max().orElseThrow();
  }
}
