package io.hexskew.cli.options;

import java.util.ArrayList;
import java.util.List;

/** The options of one theme: a class that declares them, and a table in docs/options.md. */
final class OptionGroup {
  private final String title;
  private final List<Option<?>> options = new ArrayList<>();

  OptionGroup(String title) {
    this.title = title;
  }

  /** In the order of help and docs. */
  static List<OptionGroup> all() {
    return List.of(
        KafkaOptions.GROUP,
        CountOptions.GROUP,
        RuleOptions.GROUP,
        LagOptions.GROUP,
        KeyOptions.GROUP,
        FileOptions.GROUP,
        OutputOptions.GROUP,
        HostOptions.GROUP,
        PlanningOptions.GROUP,
        RolloutOptions.GROUP,
        DemoOptions.GROUP);
  }

  static List<Option<?>> everyOption() {
    return all().stream().flatMap(group -> group.options.stream()).toList();
  }

  <T> Option<T> add(Option<T> option) {
    options.add(option);
    return option;
  }

  String title() {
    return title;
  }

  List<Option<?>> options() {
    return List.copyOf(options);
  }
}
