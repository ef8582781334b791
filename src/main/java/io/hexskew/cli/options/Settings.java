package io.hexskew.cli.options;

import io.hexskew.kafka.ClientFile;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.key.CellFields;
import io.hexskew.key.KeyMask;
import io.hexskew.key.KeySpace;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.RegistryAccess;
import io.hexskew.launch.FlinkHost;
import io.hexskew.launch.spec.GroupSubscription;
import io.hexskew.launch.spec.TopicOverride;
import io.hexskew.model.InputException;
import io.hexskew.model.PageOn;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import io.hexskew.routing.internal.RoutingTable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.kafka.clients.CommonClientConfigs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** The options in force for a command: flags over the job file over Flink's configuration. */
public final class Settings {
  /** The fields that say where a position is. Naming one form in an override drops the other. */
  private static final Map<Option<?>, List<Option<?>>> REPLACES =
      Map.of(
          KeyOptions.CELL_FIELD,
              List.of(KeyOptions.LAT_FIELD, KeyOptions.LNG_FIELD, KeyOptions.RESOLUTION),
          KeyOptions.LAT_FIELD, List.of(KeyOptions.CELL_FIELD));

  private final Map<Option<?>, List<?>> given;

  /** As text: a command that runs no job need not load Flink, and its logging. */
  private final Map<String, String> flink;

  private final List<TopicOverride<Settings>> overrides;

  private Settings(
      Map<Option<?>, List<?>> given,
      Map<String, String> flink,
      List<TopicOverride<Settings>> overrides) {
    this.given = given;
    this.flink = flink;
    this.overrides = overrides;
  }

  public static Settings of(CommandSpec command) {
    return Verb.of(command).takesJobFile()
        ? of(command, FlinkHost.configuration())
        : of(command, new JobFile(Map.of(), List.of(), Map.of()));
  }

  public static Settings of(CommandSpec command, ReadableConfig cluster) {
    return of(command, JobFile.of(cluster));
  }

  private static Settings of(CommandSpec command, JobFile cluster) {
    Verb verb = Verb.of(command);
    JobFile file = cluster;
    Path path = verb.takesJobFile() ? command.findOption(Flags.CONFIG).getValue() : null;
    if (path != null) {
      file = JobFile.read(path).over(file);
    }
    Map<String, List<String>> texts = new HashMap<>(file.options());
    texts.putAll(Flags.given(command));
    Settings job = new Settings(Map.of(), file.flink(), List.of()).with(verb, texts);
    Settings settings =
        new Settings(
            job.given,
            job.flink,
            file.overrides().stream().map(entry -> job.overriddenBy(verb, entry)).toList());
    for (Option<?> option : verb.options()) {
      settings = settings.withDefaultIn(verb, option);
    }
    return settings;
  }

  private <T> Settings withDefaultIn(Verb verb, Option<T> option) {
    String text = option.exceptions().get(verb);
    return text == null ? this : withDefault(option, option.parser().apply(text));
  }

  /** The entries of {@code hexskew.overrides} in their order, each applied to these settings. */
  public List<TopicOverride<Settings>> overrides() {
    return overrides;
  }

  public Settings forTopic(String topic) {
    return TopicOverride.find(overrides, topic).map(TopicOverride::options).orElse(this);
  }

  /** These settings with another value for an option, wherever the user has not named it. */
  public <T> Settings withDefault(Option<T> option, T value) {
    Map<Option<?>, List<?>> values = new HashMap<>(given);
    values.putIfAbsent(option, List.of(value));
    return new Settings(
        values,
        flink,
        overrides.stream()
            .map(entry -> entry.with(entry.options().withDefault(option, value)))
            .toList());
  }

  /** Whether the user named the option, rather than leaving it at its default. */
  public boolean has(Option<?> option) {
    return given.containsKey(option);
  }

  @SuppressWarnings("unchecked") // The values are those of the option's own parser.
  public <T> List<T> all(Option<T> option) {
    List<?> values = given.get(option);
    return values == null ? option.defaults() : (List<T>) values;
  }

  public <T> @Nullable T find(Option<T> option) {
    List<T> values = all(option);
    return values.isEmpty() ? null : values.get(0);
  }

  /** The value of an option that has a default or is required. */
  public <T> T get(Option<T> option) {
    return required(option).get(0);
  }

  public <T> List<T> required(Option<T> option) {
    List<T> values = all(option);
    if (values.isEmpty()) {
      throw new InputException("Missing " + option.flag() + " " + option.label() + ".");
    }
    return values;
  }

  /** The job file's settings for Flink itself. */
  public Configuration flink() {
    return Configuration.fromMap(flink);
  }

  public FlinkHost host() {
    return new FlinkHost(flink(), find(HostOptions.PARALLELISM));
  }

  public Tumbling windows() {
    return Tumbling.of(get(CountOptions.WINDOW));
  }

  public Rule rule() {
    return new Rule(
        get(RuleOptions.THRESHOLD),
        get(RuleOptions.RATIO_THRESHOLD),
        get(RuleOptions.CONSECUTIVE),
        get(RuleOptions.CLEAR_FACTOR),
        find(RuleOptions.MIN_EVENTS),
        get(RuleOptions.QUIET_TIMEOUT),
        get(LagOptions.REQUIRE_LAG),
        get(RuleOptions.LASTING_SPAN),
        get(RuleOptions.LASTING_RATIO),
        PageOn.RATIO);
  }

  public GroupSubscription groups() {
    return new GroupSubscription(
        all(LagOptions.CONSUMER_GROUP),
        all(LagOptions.CONSUMER_GROUP_PATTERN),
        all(LagOptions.EXCLUDE_GROUP),
        get(LagOptions.LAG_THRESHOLD));
  }

  public CellFields fields() {
    CellFields fields =
        new CellFields(
            find(KeyOptions.CELL_FIELD),
            find(KeyOptions.LAT_FIELD),
            find(KeyOptions.LNG_FIELD),
            find(KeyOptions.RESOLUTION));
    fields.validate();
    return fields;
  }

  public DecodingConfig decoding() {
    String registry = find(KeyOptions.SCHEMA_REGISTRY);
    Path client = find(KafkaOptions.KAFKA_CONFIG);
    DecodingConfig decoding =
        new DecodingConfig(
            new KeySpace(get(KeyOptions.GRID), find(KeyOptions.KEY_FIELD)),
            fields(),
            get(KeyOptions.MASK_KEYS) ? mask() : null,
            all(KeyOptions.TRY_KEY),
            find(KeyOptions.VALUE_SCHEMA),
            registry == null
                ? null
                : new RegistryAccess(
                    registry, client == null ? Map.of() : ClientFile.ofRegistry(client)));
    decoding.validate();
    return decoding;
  }

  /** How one topic's records are read. */
  public DecodingConfig decodingOf(String topic) {
    return forTopic(topic).decoding().forTopic(topic);
  }

  private KeyMask mask() {
    return has(KeyOptions.MASK_SECRET_FILE)
        ? existingMask()
        : MaskSecret.readOrCreate(MaskSecret.ofUser());
  }

  /** For checking masks, which a new secret could never match. */
  public KeyMask existingMask() {
    return MaskSecret.read(
        has(KeyOptions.MASK_SECRET_FILE) ? get(KeyOptions.MASK_SECRET_FILE) : MaskSecret.ofUser());
  }

  public @Nullable RoutingTable routing() {
    return has(FileOptions.ROUTING) ? RoutingTable.load(get(FileOptions.ROUTING)) : null;
  }

  public KafkaAccess kafka() {
    Map<String, String> properties =
        new HashMap<>(
            has(KafkaOptions.KAFKA_CONFIG)
                ? ClientFile.read(get(KafkaOptions.KAFKA_CONFIG))
                : Map.of());
    if (has(KafkaOptions.BOOTSTRAP_SERVERS)
        || !properties.containsKey(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG)) {
      properties.put(
          CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, get(KafkaOptions.BOOTSTRAP_SERVERS));
    }
    return new KafkaAccess(properties);
  }

  /** One job file may serve several commands; each takes the options that are its own. */
  private Settings with(Verb verb, Map<String, List<String>> texts) {
    Map<Option<?>, List<?>> values = new HashMap<>(given);
    REPLACES.forEach(
        (option, replaced) -> {
          if (!texts.getOrDefault(option.name(), List.of()).isEmpty()) {
            replaced.forEach(values::remove);
          }
        });
    for (Option<?> option : verb.options()) {
      List<String> named = texts.get(option.name());
      if (named != null && named.isEmpty()) {
        values.remove(option);
      } else if (named != null) {
        values.put(option, option.parse(named));
      }
    }
    return new Settings(values, flink, List.of());
  }

  private TopicOverride<Settings> overriddenBy(
      Verb verb, TopicOverride<Map<String, List<String>>> entry) {
    try {
      Settings settings = with(verb, entry.options());
      CellFields unused = settings.fields();
      return entry.with(settings);
    } catch (InputException e) {
      throw new InputException("In the override for " + entry.topics() + ": " + e.getMessage());
    }
  }
}
