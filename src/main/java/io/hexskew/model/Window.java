package io.hexskew.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One scored window of one topic. Fields about bytes and cells are absent where no records were
 * read. {@code diagnosis} is present on a breach, {@code lag} where consumer groups are watched.
 *
 * @param topKeys present where keys are not cells; cells are then only positions
 * @param heaviest the key or cell with most bytes on the partition with most, if that one has large
 *     records
 * @param activeKeys present likewise, unless there are too many to count exactly
 * @param keyError present in its place then: the most records by which any key may be undercounted
 * @param sample present where keys, cells and bytes are estimates
 * @param markers about how many offsets held transaction markers, which the counts leave out
 * @param markersUnchecked true where counts are offsets, and no record could be read to check them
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
    @Nullable Double topKeyShare,
    @Nullable Long activeCells,
    @Nullable Long activeKeys,
    @Nullable Long keyError,
    @Nullable Long unkeyed,
    @Nullable Long late,
    Verdict verdict,
    @Nullable Incompleteness incomplete,
    @JsonSetter(contentNulls = Nulls.FAIL) @Nullable List<TopCell> topCells,
    @JsonSetter(contentNulls = Nulls.FAIL) @Nullable List<TopKey> topKeys,
    @Nullable TopKey heaviest,
    @Nullable Diagnosis diagnosis,
    @Nullable Map<String, GroupLag> lag,
    @Nullable Sample sample,
    @Nullable Long markers,
    @Nullable Boolean markersUnchecked) {

  /** Format 1 gives no reason for an incomplete window, and knows only this one. */
  public boolean lostRecords() {
    return verdict == Verdict.INCOMPLETE && incomplete != Incompleteness.WRONG_CLOCKS;
  }
}
