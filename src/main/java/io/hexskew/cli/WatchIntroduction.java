package io.hexskew.cli;

import io.hexskew.cli.text.ThresholdWarnings;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.lag.LagReader;
import io.hexskew.launch.LiveJob;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicOverride;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.preflight.Preflight;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.TopicDescription;

/** Tells the user at launch what a live job will watch, and what is wrong with it. */
record WatchIntroduction(KafkaInput input, PrintWriter err) implements LiveJob.Listener {
  @Override
  public void say(String sentence) {
    err.println(sentence);
  }

  @Override
  public void firstStart(KafkaAdmin admin, Preflight checked) {
    checked.passed().values().forEach(start -> introduce(start.scope()));
    checked.refused().forEach(this::noVerdict);
    patternsAndGroups(admin);
  }

  @Override
  public void restore(KafkaAdmin admin) {
    Map<String, CompletableFuture<TopicDescription>> described =
        admin.describe(input.topics().named());
    new TreeMap<>(described)
        .forEach(
            (topic, answer) -> {
              try {
                err.println(
                    watching(topic, admin.get(answer, "read topic " + topic).partitions().size())
                        + ".");
              } catch (InputException problem) {
                noVerdict(topic, problem);
              }
            });
    patternsAndGroups(admin);
    err.println(
        "Resuming from saved state" + (input.from() == null ? "." : ", which wins over --from."));
  }

  private void introduce(Scope scope) {
    err.println(watching(scope.topic(), scope.partitions()) + " from " + scope.from() + ".");
    scope.notes().forEach(note -> err.println(scope.topic() + ": " + note));
    ThresholdWarnings.tell(scope, input.options().of(scope.topic()).scoring().rule(), err);
  }

  private static String watching(String topic, int partitions) {
    return "Watching " + topic + " (" + Words.count(partitions, "partition") + ")";
  }

  private void noVerdict(String topic, RuntimeException problem) {
    err.println(
        "No verdict on " + topic + " for now, and it shows as stalled. " + problem.getMessage());
  }

  private void patternsAndGroups(KafkaAdmin admin) {
    List<String> watched = input.topics().resolve(admin::topics);
    TopicOverride.warnings(input.options().overrides(), watched).forEach(err::println);
    if (!input.topics().patterns().isEmpty()) {
      int found = watched.size() - input.topics().named().size();
      err.println(
          "Watching " + Words.count(found, "topic") + " by pattern, and any that are made later.");
      if (input.options().defaults().decoding().maskKeys()) {
        err.println("Their keys are masked. To check a key against a mask, run: hexskew mask KEY");
      }
    }
    List<String> groups =
        input.options().all().stream()
            .flatMap(spec -> spec.groups().named().stream())
            .distinct()
            .toList();
    // A group that cannot be judged yet is no reason not to watch for skew.
    Consumer<String> warn = problem -> err.println(problem + " Its lag is unknown for now.");
    new LagReader(admin, Clock.systemUTC(), warn)
        .commits(groups)
        .byGroup()
        .forEach(
            (group, topics) -> {
              if (topics.keySet().stream().noneMatch(input.topics()::includes)) {
                warn.accept(
                    "Consumer group "
                        + group
                        + " has no commit on a watched topic; check its name.");
              }
            });
  }
}
