package io.hexskew.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.KeyOptions;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.InspectAdvice;
import io.hexskew.cli.text.InspectText;
import io.hexskew.inspect.Inspection;
import io.hexskew.inspect.Inspector;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.model.Json;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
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
    List<String> topics = settings.required(KafkaOptions.TOPIC);
    Map<String, DecodingConfig> decoding =
        topics.stream().collect(Collectors.toMap(topic -> topic, settings::decodingOf));
    PrintWriter out = spec.commandLine().getOut();
    KafkaAccess access = settings.kafka();
    try (KafkaAdmin admin = KafkaAdmin.connect(access);
        PartitionSampler sampler = new PartitionSampler(access)) {
      String gap = "";
      for (String topic : topics) {
        DecodingConfig given = requireNonNull(decoding.get(topic));
        Inspection found = Inspector.inspect(admin, sampler, topic, given);
        InspectAdvice advice =
            InspectAdvice.on(
                found, repeated(), given, settings.forTopic(topic).get(CountOptions.GRACE));
        out.print(
            settings.get(OutputOptions.JSON)
                ? Json.write(new JsonLine(Json.SCHEMA, found, advice)) + "\n"
                : gap + InspectText.of(found, advice));
        out.flush();
        gap = "\n";
      }
    }
    return 0;
  }

  /**
   * The flags that reached the cluster and the schemas, as typed. They name files, never secrets.
   */
  private List<String> repeated() {
    List<String> words = new ArrayList<>();
    for (String flag :
        List.of(
            Flags.CONFIG,
            KafkaOptions.BOOTSTRAP_SERVERS.flag(),
            KafkaOptions.KAFKA_CONFIG.flag(),
            KeyOptions.SCHEMA_REGISTRY.flag(),
            KeyOptions.VALUE_SCHEMA.flag())) {
      spec.findOption(flag).stringValues().forEach(value -> InspectAdvice.flag(words, flag, value));
    }
    return words;
  }
}
