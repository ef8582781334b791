package io.hexskew.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One scored window of one topic. Fields about bytes and cells are absent where no records were
 * read. {@code diagnosis} is present on a breach, {@code lag} where consumer groups are watched.
 */
public record Window(
    int schema,
    String topic,
    Instant start,
    Instant end,
    long events,
    long[] counts,
    long @Nullable [] bytes,
    double cov,
    double gini,
    double ratio,
    Band band,
    @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Double disparity,
    @Nullable Double bytesCov,
    @Nullable Double bytesRatio,
    @Nullable Double topCellShare,
    @Nullable Long activeCells,
    @Nullable Long unkeyed,
    @Nullable Long late,
    Verdict verdict,
    @Nullable Incompleteness incomplete,
    @Nullable List<TopCell> topCells,
    @Nullable Diagnosis diagnosis,
    @Nullable Map<String, GroupLag> lag) {

  /** Format 1 gives no reason for an incomplete window, and knows only this one. */
  public boolean lostRecords() {
    return verdict == Verdict.INCOMPLETE && incomplete != Incompleteness.WRONG_CLOCKS;
  }
}
