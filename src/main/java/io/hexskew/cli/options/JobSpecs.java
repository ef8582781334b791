package io.hexskew.cli.options;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.key.CellFields;
import io.hexskew.key.KeySpace;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.launch.KafkaOutputs;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.launch.spec.TopicOverride;
import io.hexskew.launch.spec.TopicSpec;
import io.hexskew.launch.spec.TopicSubscription;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.PageOn;
import io.hexskew.model.Rule;
import io.hexskew.skew.ScoringConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns a command's settings into those of a job, and refuses the combinations that cannot work.
 */
public final class JobSpecs {
  private static final CellFields NO_FIELDS = new CellFields(null, null, null, null);

  private final Settings job;
  private final @Nullable Instant launch;

  private JobSpecs(Settings job, @Nullable Instant launch) {
    this.job = job;
    this.launch = launch;
  }

  public static JobSpecs live(Settings settings, Instant now) {
    return new JobSpecs(settings, now);
  }

  public static JobSpecs backfill(Settings settings) {
    return new JobSpecs(settings, null);
  }

  public KafkaInput input() {
    if (!job.has(KafkaOptions.TOPIC) && !job.has(KafkaOptions.TOPIC_PATTERN)) {
      throw new InputException("Missing --topic NAME, or --topic-pattern REGEX.");
    }
    OptionsByTopic options = options();
    if (!outputs().isEmpty()) {
      requireMasksApply();
    }
    return new KafkaInput(
        job.kafka(),
        topics(job),
        options,
        job.find(CountOptions.FROM),
        job.find(CountOptions.TO),
        job.routing(),
        job.host().parallelism(),
        job.get(CountOptions.SAMPLE_BYTES_PER_SECOND));
  }

  public OptionsByTopic options() {
    boolean finds = job.has(KafkaOptions.TOPIC_PATTERN);
    Map<String, TopicSpec> named = new HashMap<>();
    if (finds) {
      job.all(KafkaOptions.TOPIC).forEach(topic -> named.put(topic, spec(job.forTopic(topic))));
    }
    Settings others = finds ? foundByPattern() : job;
    OptionsByTopic options =
        new OptionsByTopic(
            spec(others),
            others.overrides().stream().map(entry -> entry.with(spec(entry.options()))).toList(),
            named);
    if (options.all().stream().anyMatch(spec -> spec.scoring().rule().requireLag())
        && options.all().stream().allMatch(spec -> spec.groups().isEmpty())) {
      throw new InputException(
          "--require-lag needs a group whose lag is judged. Name one with --consumer-group.");
    }
    if (options.all().stream().anyMatch(spec -> spec.scoring().rule().pageOn() == PageOn.LAG)
        && options.all().stream().allMatch(spec -> spec.groups().isEmpty())) {
      throw new InputException(
          "--page-on lag needs a group whose lag is judged. Name one with --consumer-group, or all with --consumer-group-pattern '.*'.");
    }
    return options;
  }

  /** A backfill sends alerts only where their topic is named. */
  public KafkaOutputs outputs() {
    return new KafkaOutputs(
        launch != null || job.has(OutputOptions.ALERT_TOPIC)
            ? job.get(OutputOptions.ALERT_TOPIC)
            : null,
        job.find(OutputOptions.WINDOW_TOPIC),
        job.get(OutputOptions.EXACTLY_ONCE));
  }

  public static TopicSubscription topics(Settings job) {
    Set<String> outputs = new HashSet<>(job.all(OutputOptions.ALERT_TOPIC));
    outputs.addAll(job.all(OutputOptions.WINDOW_TOPIC));
    return new TopicSubscription(
        job.all(KafkaOptions.TOPIC),
        job.all(KafkaOptions.TOPIC_PATTERN),
        job.all(KafkaOptions.EXCLUDE_TOPIC),
        Set.copyOf(outputs));
  }

  /**
   * Nobody has looked at the topics that a pattern finds. So they are sampled, unless a shadow run
   * must see every record, and their keys are kept from whoever may read the job's output topics.
   */
  private Settings foundByPattern() {
    Settings found =
        job.has(FileOptions.ROUTING) ? job : job.withDefault(CountOptions.COUNT, CountMode.SAMPLE);
    return outputs().isEmpty() ? found : found.withDefault(KeyOptions.MASK_KEYS, true);
  }

  /**
   * Topics that a pattern finds are masked anyway, so an override that turns masks on is meant for
   * a named topic. If none takes it, it may be misspelt, and published keys cannot be taken back.
   */
  private void requireMasksApply() {
    List<String> named = job.all(KafkaOptions.TOPIC);
    List<String> shown =
        named.stream().filter(topic -> !job.forTopic(topic).has(KeyOptions.MASK_KEYS)).toList();
    for (TopicOverride<Settings> override : TopicOverride.unused(job.overrides(), named)) {
      if (!shown.isEmpty() && override.options().get(KeyOptions.MASK_KEYS)) {
        throw new InputException(
            ("The override for \"%s\" masks keys, but applies to no named topic, and those of %s would be published. %s"
                    + " If they may be, set mask-keys: false for them.")
                .formatted(
                    override.topics(), String.join(", ", shown), TopicOverride.HOW_THEY_MATCH));
      }
    }
  }

  private TopicSpec spec(Settings settings) {
    CountMode count = settings.get(CountOptions.COUNT);
    if (count == CountMode.SAMPLE && job.has(FileOptions.ROUTING)) {
      throw new InputException(
          "--routing counts each record on another partition, so it needs --count records.");
    }
    NavigableMap<Instant, Integer> partitionsAt = new TreeMap<>();
    settings
        .all(CountOptions.PARTITIONS_AT)
        .forEach(entry -> partitionsAt.put(entry.getKey(), entry.getValue()));
    return new TopicSpec(
        scoring(settings, count), decoding(settings), partitionsAt, settings.groups());
  }

  private ScoringConfig scoring(Settings settings, CountMode count) {
    Duration grace = settings.get(CountOptions.GRACE);
    return new ScoringConfig(
        settings.windows(),
        grace,
        rule(settings),
        settings.get(OutputOptions.TOP_CELLS),
        count,
        launch == null
            ? null
            : Instant.ofEpochMilli(settings.windows().start(launch.minus(grace).toEpochMilli())),
        launch == null || job.has(OutputOptions.ALERT_TOPIC));
  }

  private Rule rule(Settings settings) {
    Rule rule = settings.rule();
    boolean watchesGroups =
        launch != null
            && (settings.has(LagOptions.CONSUMER_GROUP)
                || settings.has(LagOptions.CONSUMER_GROUP_PATTERN));
    PageOn byDefault = watchesGroups ? PageOn.LAG_IF_READABLE : PageOn.RATIO;
    return rule.withPaging(
        requireNonNullElse(settings.find(RuleOptions.PAGE_ON), byDefault), rule.requireLag());
  }

  /** An override that counts offsets leaves the job's fields to the other topics. */
  private DecodingConfig decoding(Settings settings) {
    CellFields fields = settings.fields();
    if (settings.get(CountOptions.COUNT) != CountMode.OFFSETS) {
      return settings.decoding();
    }
    boolean inherited =
        job.get(CountOptions.COUNT) != CountMode.OFFSETS && fields.equals(job.fields());
    if (((!fields.isEmpty() || settings.has(KeyOptions.TRY_KEY)) && !inherited)
        || job.has(FileOptions.ROUTING)) {
      throw new InputException(
          "--count offsets reads no records, so it cannot take cells or keys from their values or apply --routing.");
    }
    // State from before a restore may still hold keys.
    return new DecodingConfig(
        KeySpace.H3, NO_FIELDS, settings.decoding().mask(), List.of(), null, null);
  }
}
