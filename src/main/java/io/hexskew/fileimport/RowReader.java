package io.hexskew.fileimport;

import io.hexskew.key.ParsedTime;
import io.hexskew.key.Shown;
import io.hexskew.key.Times;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gives each row its window, partition and cell, and counts those that lack one. */
final class RowReader {
  private final FileRequest request;
  private final DateOrders orders;
  private final RowCounts counts;
  private final RowPlacement placement;
  private final RowCounter counter;
  private final long from;
  private final long to;
  private final RowIssues issues;
  private final Set<String> columns = new TreeSet<>();
  private final LongSummaryStatistics outside = new LongSummaryStatistics();
  private boolean zoneless;
  private @Nullable String dumpedTopic;

  RowReader(
      FileRequest request,
      List<RowFile> files,
      RowCounts counts,
      RowPlacement placement,
      int finerSample) {
    issues = new RowIssues(request.decoding().maskKeys());
    counter = new RowCounter(request.decoding(), counts, placement, issues, finerSample);
    this.placement = placement;
    this.request = request;
    this.orders = new DateOrders(files, request.dateOrder());
    this.counts = counts;
    from =
        request.from() == null
            ? Long.MIN_VALUE
            : request.windows().ceiling(request.from().toEpochMilli());
    to =
        request.to() == null
            ? Long.MAX_VALUE
            : request.windows().start(request.to().toEpochMilli());
  }

  void read(RowFile file) {
    columns.add(file.columns().toString());
    file.forEach(row -> read(file, row));
  }

  /** The start of the first window that is counted. */
  long from() {
    return request.from() == null ? counts.windows().getMin() : from;
  }

  /** The end of the last. */
  long to() {
    return request.to() == null ? counts.windows().getMax() + request.windows().size() : to;
  }

  /** The times of rows outside the range. */
  LongSummaryStatistics outside() {
    return outside;
  }

  /** A sentence on each kind of row that was left out or adjusted. */
  List<String> issues() {
    return issues.sentences();
  }

  /** All that a reader of the results must know about how the rows were read. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    notes.add(
        "Counted "
            + Words.count(counts.windows().getCount(), "row")
            + ", with "
            + String.join("; or ", columns)
            + ".");
    notes.add(placement.sentence());
    notes.addAll(orders.sentences());
    if (zoneless) {
      notes.add(
          "Times with no zone were read as "
              + (request.zone().normalized().equals(ZoneOffset.UTC)
                  ? "UTC; --time-zone sets another."
                  : request.zone() + "."));
    }
    if (outside.getCount() > 0) {
      notes.add("--from and --to leave out " + Words.count(outside.getCount(), "row") + ".");
    }
    notes.addAll(issues());
    return notes;
  }

  private void read(RowFile file, Row row) {
    if (row.fault() != null) {
      issues.add(row.fault(), file.name(), row, row.text());
      return;
    }
    String written = file.columns().time(row);
    ParsedTime parsed = Times.parse(written);
    LocalDateTime local =
        parsed == null
            ? null
            : parsed.needsOrder() ? parsed.local(orders.in(file, row)) : parsed.dayFirst();
    if (parsed == null || local == null) {
      issues.add(RowIssue.NO_TIME, file.name(), row, written);
      return;
    }
    ZoneId zone = parsed.zone() == null ? request.zone() : parsed.zone();
    long time = local.atZone(zone).toInstant().toEpochMilli();
    if (time < from || time >= to) {
      outside.accept(time);
      return;
    }
    zoneless |= parsed.zone() == null;
    if (parsed.kind() == ParsedTime.Kind.DATE_ONLY) {
      issues.add(RowIssue.DATE_ONLY, file.name(), row, written);
    } else if (parsed.zone() == null && zone.getRules().getTransition(local) != null) {
      issues.add(RowIssue.CLOCK_CHANGE, file.name(), row, written);
    }
    DumpColumns dump = file.columns().dump();
    if (dump != null) {
      checkTopic(file, row.get(dump.topic()));
    }
    counter.count(file, row, request.windows().start(time));
  }

  /** Partition 3 of one topic is not partition 3 of another. */
  private void checkTopic(RowFile file, String topic) {
    if (dumpedTopic == null && !topic.isEmpty()) {
      dumpedTopic = topic;
    } else if (dumpedTopic != null && !topic.isEmpty() && !topic.equals(dumpedTopic)) {
      throw new InputException(
          "%s has records of %s after those of %s. Read one topic's dump at a time."
              .formatted(file.name(), Shown.excerpt(topic), Shown.excerpt(dumpedTopic)));
    }
  }
}
