package io.hexskew.finding;

import io.hexskew.model.Words;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** A range whose windows are too thin to judge, cut into only as many as an alert takes. */
final class LongWindows {
  private final TopicRun run;
  private final List<PartitionTotals> parts;

  LongWindows(TopicRun run) {
    this.run = run;
    int count = run.rule().consecutive();
    parts = Stream.generate(() -> new PartitionTotals(run.rule())).limit(count).toList();
    run.forEachWindow(
        run.start(),
        run.end(),
        window -> {
          Duration into = Duration.between(run.start(), window.start());
          parts.get((int) into.multipliedBy(count).dividedBy(run.span())).add(window.counts());
        });
  }

  /** One partition is hot beyond chance in the sum, and that is no single burst. */
  boolean isSkewed() {
    int hot = run.overview().all().busiest();
    return new UnalertedSkew(run).suspect().isPresent()
        && 2 * parts.stream().filter(part -> part.multiple(hot) >= run.limit()).count()
            > parts.size();
  }

  boolean isCalm() {
    long least = run.rule().minEventsOn(run.scope().partitions());
    return parts.stream().allMatch(part -> part.total() >= least)
        && run.overview().all().ratio() < run.limit()
        && run.overview().allBytes().ratio() < run.limit();
  }

  String note() {
    return "Windows of %s hold too few of its records, so it was judged in %s of about %s."
        .formatted(
            Words.span(run.options().window()),
            Words.count(parts.size(), "window"),
            Words.span(run.span().dividedBy(parts.size()).truncatedTo(ChronoUnit.SECONDS)));
  }
}
