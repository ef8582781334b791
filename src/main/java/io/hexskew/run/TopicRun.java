package io.hexskew.run;

import io.hexskew.model.Alert;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.TopicOptions;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One topic of a run, without its cells.
 *
 * @param alerts in the order in which they were raised
 * @param problem why the topic could not be read, or not to the end of its range
 */
public record TopicRun(
    Scope scope,
    TopicOptions options,
    Overview overview,
    List<Alert> alerts,
    @Nullable String problem) {

  public String topic() {
    return scope.topic();
  }

  public Rule rule() {
    return options.rule();
  }

  /** From the start of the first window to the end of the last. */
  public Duration span() {
    List<WindowDigest> all = windows();
    return all.isEmpty()
        ? Duration.ZERO
        : Duration.between(all.get(0).start(), all.get(all.size() - 1).end());
  }

  public List<WindowDigest> windows() {
    return overview.windows();
  }
}
