package io.hexskew.run;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.model.Cause;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.skew.SkewScores;
import java.time.Instant;

/** A window without its partitions and cells, small enough that years of them fit in memory. */
public record WindowDigest(
    Instant start,
    Instant end,
    Verdict verdict,
    SkewScores spread,
    Cause cause,
    long late,
    long unkeyed) {

  public static WindowDigest of(Window window) {
    Diagnosis diagnosis = window.diagnosis();
    return new WindowDigest(
        window.start(),
        window.end(),
        window.verdict(),
        new SkewScores(window.counts()),
        diagnosis == null ? Cause.UNKNOWN : diagnosis.cause(),
        requireNonNullElse(window.late(), 0L),
        requireNonNullElse(window.unkeyed(), 0L));
  }

  public long events() {
    return spread.total();
  }

  public int partitions() {
    return spread.partitions();
  }

  public double cov() {
    return spread.cov();
  }

  public double ratio() {
    return spread.ratio();
  }
}
