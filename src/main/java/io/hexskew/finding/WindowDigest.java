package io.hexskew.finding;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.skew.Observation;
import io.hexskew.skew.SkewScores;
import io.hexskew.skew.WindowLoad;
import java.time.Instant;
import java.util.List;

/**
 * A window without its partitions and cells, small enough that years of them fit in memory.
 *
 * @param verdict that on its records, or on its bytes where that is worse
 * @param basis which of the two it is
 * @param wrongClocks it is incomplete for that reason
 */
public record WindowDigest(
    WindowLoad load,
    Verdict verdict,
    Alert.Basis basis,
    boolean wrongClocks,
    Cause cause,
    long late,
    long unkeyed) {

  private static final List<Verdict> WORSENING =
      List.of(Verdict.CLEAR, Verdict.ELEVATED, Verdict.BREACH);

  static WindowDigest of(Window window, WindowLoad load, Rule rule) {
    Diagnosis diagnosis = window.diagnosis();
    Verdict bytes =
        load.largeRecords() ? Observation.of(load, rule).bytes().verdict() : Verdict.CLEAR;
    boolean bySize =
        window.verdict().judged() && WORSENING.indexOf(bytes) > WORSENING.indexOf(window.verdict());
    return new WindowDigest(
        load,
        bySize ? bytes : window.verdict(),
        bySize ? Alert.Basis.BYTES : Alert.Basis.RECORDS,
        window.verdict() == Verdict.INCOMPLETE && !window.lostRecords(),
        bySize ? Cause.LARGE_RECORDS : diagnosis == null ? Cause.UNKNOWN : diagnosis.cause(),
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

  /** Those of the records, where sizes are not known. */
  public SkewScores scores(Alert.Basis of) {
    SkewScores bytes = load.bytes();
    return of == Alert.Basis.BYTES && bytes != null ? bytes : spread();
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
