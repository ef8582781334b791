package io.hexskew.rollout;

import io.hexskew.diff.Diff;
import io.hexskew.diff.Guardrail;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares as a user would by hand: a backfill of each range, and then {@code diff}. */
public final class BackfillComparisons implements Comparisons {
  /** Runs a backfill to its end, as a shadow run where there is a table. */
  public interface Runner {
    RunFolder run(Range range, @Nullable RoutingTable shadow);
  }

  private final Runner runner;
  private final Guardrail guardrail;
  private final Map<Range, RunFolder> baselines = new HashMap<>();

  public BackfillComparisons(Runner runner, Guardrail guardrail) {
    this.runner = runner;
    this.guardrail = guardrail;
  }

  @Override
  public Optional<Diff.Topic> shadow(Range baseline, RoutingTable table) {
    return Diff.ifJudgeable(baseline(baseline), runner.run(baseline, table), guardrail);
  }

  @Override
  public Optional<Diff.Topic> compare(Range baseline, Range after) {
    return Diff.ifJudgeable(baseline(baseline), runner.run(after, null), guardrail);
  }

  private RunFolder baseline(Range range) {
    return baselines.computeIfAbsent(range, unused -> runner.run(range, null));
  }
}
