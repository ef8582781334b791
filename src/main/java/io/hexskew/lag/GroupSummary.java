package io.hexskew.lag;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.GroupDiagnosis.Trend;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupMembers;
import io.hexskew.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A diagnosis in sentences: where the group stands, the evidence, and the finding's step with what
 * is known about how to take it.
 *
 * @param left topics that the group no longer reads
 */
record GroupSummary(
    String group,
    GroupRules rules,
    GroupEvidence evidence,
    @Nullable Trend trend,
    @Nullable Double catchUpSeconds,
    @Nullable GroupSize size,
    Set<String> left) {
  private static final DateTimeFormatter TIME = format("HH:mm 'UTC'");
  private static final DateTimeFormatter DATE = format("yyyy-MM-dd HH:mm 'UTC'");

  String text() {
    String step = evidence.finding().step();
    Stream<String> sentences =
        switch (evidence.finding()) {
          case KEEPING_UP -> Stream.of(group + " keeps up.");
          case CATCHING_UP ->
              Stream.of(
                  behind(),
                  rates(),
                  step,
                  "It needs about "
                      + span(Math.round(1000 * requireNonNull(catchUpSeconds)))
                      + " more.");
          case HOT_PARTITION -> Stream.of(behind(), rates(), hot(), step);
          case UNEVEN_ASSIGNMENT -> Stream.of(behind(), rates(), uneven(), step, resize());
          case SLOW_MEMBER -> Stream.of(behind(), rates(), peers(), step);
          case TOO_SLOW -> Stream.of(behind(), rates(), step, resize());
          case STUCK -> Stream.of(stuck(), blocked(), rareCommits(), step);
          case REBALANCING -> Stream.of(behind(), "Its members keep changing.", step);
          case STOPPED, ABANDONED -> Stream.of(stopped(), step, checkpoints());
          case UNKNOWN -> unknown();
        };
    String old =
        left.isEmpty()
            ? ""
            : "It has old commits on " + String.join(", ", left) + ", which it no longer reads.";
    return Stream.concat(sentences, Stream.of(old))
        .filter(sentence -> !sentence.isEmpty())
        .collect(Collectors.joining(" "));
  }

  private String behind() {
    String going =
        trend == null
            ? ""
            : switch (trend) {
              case RISING -> " and falling further";
              case STEADY -> " and not catching up";
              case FALLING -> " and catching up";
            };
    long behind = rules.load().partitions().filter(PartitionLag::isOverdue).count();
    String where =
        behind == 1 && partition().isOverdue()
            ? place() + " only"
            : "%s of %s, above all %s"
                .formatted(
                    Words.number(behind),
                    Words.count(rules.load().partitions().count(), "partition"),
                    place());
    long age = rules.load().partitions().mapToLong(PartitionLag::knownAge).max().orElse(0);
    return "%s is %s behind%s, on %s."
        .formatted(
            group, span(partition().isOverdue() ? partition().knownAge() : age), going, where);
  }

  private String rates() {
    GroupLoad.Member member = member();
    String in = rate(requireNonNull(member.in()));
    String out = rate(requireNonNull(member.out()));
    return member.who() == null
        ? "There it receives %s records/s and handles %s.".formatted(in, out)
        : "%s receives %s records/s and handles %s.".formatted(name(member.who()), in, out);
  }

  private String hot() {
    return member().partitions().size() == 1
        ? ""
        : "That partition alone brings " + rate(rules.load().in(partition())) + ".";
  }

  private String uneven() {
    int members = membership().members().size();
    int idle = members - rules.load().members().size();
    return "It holds %s, %swhile an even share is %s records/s."
        .formatted(
            Words.count(member().partitions().size(), "partition"),
            idle == 0 ? "" : idle + " of " + members + " members hold none, ",
            rate(rules.load().total() / members));
  }

  private String peers() {
    return "Other members handle " + rate(rules.peers(member())) + ".";
  }

  private String resize() {
    if (size == null) {
      return "";
    }
    int members = membership().members().size();
    String needs =
        "It needs %s, and has %d".formatted(Words.count(size.members(), "member"), members);
    if (!size.fits()) {
      return size.members() > size.usable()
          ? needs
              + ", but there %s for them, so add partitions too."
                  .formatted(
                      size.usable() == 1
                          ? "is only 1 partition"
                          : "are only " + size.usable() + " partitions")
          : "More members alone will not do: one partition is about as much as a member handles.";
    }
    if (!size.otherAssignor()) {
      return needs + "; there are partitions for them.";
    }
    String setting =
        membership().protocol() == GroupMembers.Protocol.CLASSIC
            ? "partition.assignment.strategy=org.apache.kafka.clients.consumer.RoundRobinAssignor (roundrobin in librdkafka)"
            : "group.remote.assignor=uniform";
    return size.members() == members
        ? "Its " + members + " members are enough with " + setting + "."
        : needs + ", with " + setting + ".";
  }

  private String stuck() {
    PartitionLag partition = partition();
    return "%s is stuck on %s at offset %d, since %s."
        .formatted(
            group,
            place(),
            partition.position(),
            ago(Math.max(partition.waited(), stillFor(partition))));
  }

  /** Where no commit was seen, the oldest unread record tells how long it may have been. */
  private static long stillFor(PartitionLag partition) {
    return partition.sinceCommit() == null ? partition.knownAge() : 0;
  }

  private String blocked() {
    GroupLoad.Member member = member();
    long others = member.partitions().stream().filter(PartitionLag::behind).count() - 1;
    return "%s has committed nothing there%s in the %s that it was watched."
        .formatted(
            member.who() == null ? "It" : name(member.who()),
            others == 0 ? "" : ", or on " + Words.count(others, "other partition") + ",",
            span(partition().waited()));
  }

  private String rareCommits() {
    return partition().missedCommits() || rules.history().offsets().commitInterval().isPresent()
        ? ""
        : "Nor has any other member, so it may only commit rarely: --for 11m would tell.";
  }

  private String stopped() {
    return "%s is %s: it has no member, and is %s behind on %s.%s"
        .formatted(
            group,
            Words.name(evidence.finding()),
            span(partition().knownAge()),
            place(),
            partition().lostRecords()
                ? " Retention has deleted records that it had not read."
                : "");
  }

  private String checkpoints() {
    boolean neverSeen = rules.load().partitions().allMatch(p -> p.sinceCommit() == null);
    return evidence.finding() == GroupFinding.STOPPED
            && neverSeen
            && !rules.history().members().allLeft()
        ? "A job that commits only on checkpoints looks the same between two of them."
        : "";
  }

  private Stream<String> unknown() {
    boolean isBehind = evidence.member() != null && evidence.member().isBehind();
    String opening = isBehind ? behind() : group + " cannot be judged.";
    return switch (requireNonNull(evidence.doubt())) {
      case UNREADABLE ->
          Stream.of(
              opening, "It or one of its topics could not be read, which takes Describe on both.");
      case NO_COMMITS ->
          Stream.of(
              opening,
              "It has no commit on a topic that may be described. Check its name, and that its consumers commit offsets.");
      case UNDATED ->
          Stream.of(
              opening,
              "The age of its unread offsets is not known, and will be once more records arrive.");
      case MARKERS ->
          Stream.of(
              opening,
              "Nothing follows those offsets, which may be transaction markers or aborted records. The next record will tell.");
      case NO_MEMBERS ->
          Stream.of(
              opening,
              rates(),
              "It assigns its own partitions, so only its own metrics tell which task is slow or holds too many.");
      case FEW_COMMITS ->
          Stream.of(
              opening,
              "Too few of its commits were seen to tell why, or whether it is only between two.",
              GroupFinding.UNKNOWN.step());
    };
  }

  private String place() {
    return partition().id().topic() + " partition " + partition().id().partition();
  }

  private String ago(long millis) {
    Instant then = Instant.ofEpochMilli(rules.history().time() - millis);
    return (millis < Duration.ofHours(12).toMillis() ? TIME : DATE).format(then);
  }

  private PartitionLag partition() {
    return requireNonNull(evidence.partition());
  }

  private GroupLoad.Member member() {
    return requireNonNull(evidence.member());
  }

  private GroupMembers membership() {
    return requireNonNull(rules.history().members().stable());
  }

  private static String name(GroupMembers.Member member) {
    return member.name() + " (" + member.host() + ")";
  }

  private static String rate(double perSecond) {
    return perSecond < 10 ? Words.decimal(perSecond, 1) : Words.number(Math.round(perSecond));
  }

  private static String span(long millis) {
    return Words.roughSpan(Duration.ofMillis(millis));
  }

  private static DateTimeFormatter format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
  }
}
