package io.hexskew.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.InspectAdvice;
import io.hexskew.cli.text.InspectText;
import io.hexskew.inspect.Inspection;
import io.hexskew.inspect.Inspector;
import io.hexskew.key.CellFields;
import io.hexskew.model.Json;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "inspect",
    description = "Samples a topic and says how it is keyed and partitioned.",
    modelTransformer = Flags.class)
final class InspectCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  record JsonLine(
      int schema, @JsonUnwrapped Inspection found, @JsonUnwrapped InspectAdvice advice) {}

  @Override
  public Integer call() {
    Settings settings = Settings.of(spec);
    CellFields fields = settings.fields();
    PrintWriter out = spec.commandLine().getOut();
    String gap = "";
    for (String topic : settings.required(KafkaOptions.TOPIC)) {
      Inspection found = Inspector.inspect(settings.kafka(), topic, fields);
      InspectAdvice advice =
          InspectAdvice.on(found, connection(), fields, settings.get(CountOptions.GRACE));
      out.print(
          settings.get(OutputOptions.JSON)
              ? Json.write(new JsonLine(Json.SCHEMA, found, advice)) + "\n"
              : gap + InspectText.of(found, advice));
      out.flush();
      gap = "\n";
    }
    return 0;
  }

  /** The flags that reached the cluster, as they were typed. They name files, never secrets. */
  private List<String> connection() {
    List<String> words = new ArrayList<>();
    for (String flag :
        List.of(
            Flags.CONFIG,
            KafkaOptions.BOOTSTRAP_SERVERS.flag(),
            KafkaOptions.KAFKA_CONFIG.flag())) {
      spec.findOption(flag).stringValues().forEach(value -> InspectAdvice.flag(words, flag, value));
    }
    return words;
  }
}
