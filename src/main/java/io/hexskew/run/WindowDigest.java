package io.hexskew.run;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.model.Cause;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.skew.SkewScores;
import io.hexskew.skew.WindowLoad;
import java.time.Instant;

/**
 * A window without its partitions and cells, small enough that years of them fit in memory.
 *
 * @param wrongClocks it is incomplete for that reason
 */
public record WindowDigest(
    WindowLoad load, Verdict verdict, boolean wrongClocks, Cause cause, long late, long unkeyed) {

  static WindowDigest of(Window window, WindowLoad load) {
    Diagnosis diagnosis = window.diagnosis();
    return new WindowDigest(
        load,
        window.verdict(),
        window.verdict() == Verdict.INCOMPLETE && !window.lostRecords(),
        diagnosis == null ? Cause.UNKNOWN : diagnosis.cause(),
        requireNonNullElse(window.late(), 0L),
        requireNonNullElse(window.unkeyed(), 0L));
  }

  public Instant start() {
    return Instant.ofEpochMilli(load.start());
  }

  public Instant end() {
    return Instant.ofEpochMilli(load.end());
  }

  public SkewScores spread() {
    return load.records();
  }

  public long events() {
    return spread().total();
  }

  public int partitions() {
    return spread().partitions();
  }

  public double cov() {
    return spread().cov();
  }

  public double ratio() {
    return spread().ratio();
  }
}
