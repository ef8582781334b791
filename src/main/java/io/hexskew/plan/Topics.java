package io.hexskew.plan;

import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import io.hexskew.run.RunFolder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a topic in a run. */
public final class Topics {
  private Topics() {}

  /** The named topic, or the run's only one. */
  public static Scope one(RunFolder run, @Nullable String topic) {
    List<Scope> matches =
        run.manifest().topics().stream()
            .filter(scope -> topic == null || scope.topic().equals(topic))
            .toList();
    if (matches.size() != 1) {
      throw new InputException(
          "The run in %s holds %s%s. Choose with --topic."
              .formatted(
                  run.path(),
                  String.join(", ", names(run)),
                  topic == null ? "" : ", not " + topic));
    }
    return matches.get(0);
  }

  public static List<String> names(RunFolder run) {
    return run.manifest().topics().stream().map(Scope::topic).toList();
  }
}
