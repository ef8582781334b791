package io.hexskew.finding;

import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import java.util.ArrayList;
import java.util.List;

/** What limits a verdict, a sentence or two each. */
final class Caveats {
  private Caveats() {}

  static List<String> of(TopicRun run) {
    List<String> caveats = new ArrayList<>(run.scope().notes());
    Overview overview = run.overview();
    long events = overview.all().total();
    long late = overview.sum(WindowDigest::late);
    if (late > 0) {
      caveats.add(
          records(late, events)
              + " came out of order by more than the grace, or with no usable timestamp, and counted as late in another window."
              + (late > NoVerdictReasons.DISORDERED_SHARE * events
                  ? " The windows do not show when things happened: raise --grace to cover the disorder, or backfill the source files with --file."
                  : ""));
    }
    long unkeyed = overview.sum(WindowDigest::unkeyed);
    if (unkeyed > 0) {
      caveats.add(
          records(unkeyed, events)
              + " counted as unkeyed: their key is null or empty, or holds no cell where others do.");
    }
    long blind = overview.count(WindowDigest::wrongClocks);
    if (blind > 0) {
      caveats.add(
          Words.count(blind, "window")
              + " went unjudged because of wrong clocks: no record is lost, but timestamps cannot tell when many of them arrived.");
    }
    long lost = overview.count(w -> w.verdict() == Verdict.INCOMPLETE) - blind;
    if (lost > 0) {
      caveats.add(
          Words.count(lost, "window")
              + " lost records before they could be read, and went unjudged.");
    }
    return caveats;
  }

  private static String records(long some, long of) {
    return Words.count(some, "record") + " (" + Words.percent((double) some / of) + ")";
  }
}
