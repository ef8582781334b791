package io.hexskew.launch;

import io.hexskew.flink.SkewJob;
import io.hexskew.flink.format1.Format1;
import io.hexskew.flink.savepoint.Savepoint;
import io.hexskew.flink.source.EnumeratorState;
import io.hexskew.flink.source.SourceState;
import io.hexskew.flink.state.JsonSerializer;
import io.hexskew.model.InputException;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeutils.base.StringSerializer;

/** A savepoint or checkpoint of a live job, in any format. */
record SavedJob(Savepoint savepoint) {

  static SavedJob open(String path) throws IOException {
    return new SavedJob(Savepoint.open(path));
  }

  /** Quick, since only the metadata is read. */
  Collection<String> topics() throws IOException {
    Format1 old = Format1.of(savepoint);
    return old == null ? enumerator().topics().keySet() : old.topics();
  }

  /**
   * Reads all of the state, which fails where it is damaged, and returns how each topic is counted.
   */
  Map<String, EnumeratorState.Counting> read() throws Exception {
    Format1 old = Format1.of(savepoint);
    if (old != null) {
      return old.read();
    }
    EnumeratorState enumerator = enumerator();
    for (Savepoint.Versioned split : savepoint.splits(SkewJob.COUNT)) {
      split.read(SourceState.SPLIT);
    }
    for (String uid : List.of(SkewJob.MERGE, SkewJob.LAG, SkewJob.SCORE)) {
      savepoint.keyed(uid, StringSerializer.INSTANCE, SavedJob.class.getClassLoader()).close();
    }
    return enumerator.topics();
  }

  private EnumeratorState enumerator() throws IOException {
    Savepoint.Versioned state = savepoint.enumerator(SkewJob.COUNT);
    if (state == null) {
      throw new IOException("It holds no state of a hexskew watch");
    }
    if (state.version() > JsonSerializer.FORMAT) {
      throw new InputException(
          "The state in " + savepoint.path() + " was saved by a newer release of hexskew.");
    }
    return state.read(SourceState.ENUMERATOR);
  }
}
