package io.hexskew.launch;

import io.hexskew.flink.format1.Format1;
import io.hexskew.launch.spec.TopicSubscription;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The job that a state folder belongs to, as its {@code job.json} says.
 *
 * @param replaces the name of the format 1 folder that this one has taken over from
 */
record StateOwner(String cluster, TopicSubscription topics, @Nullable String replaces) {
  private static final String FILE = "job.json";

  /**
   * A folder that holds state of a job's topics.
   *
   * @param owner null for a folder of format 1
   * @param shared the topics that both have
   */
  record Match(Path folder, @Nullable StateOwner owner, Set<String> shared, FileTime written) {}

  /**
   * The folders under {@code root} that this job could take over: the most shared topics first,
   * then the newest.
   */
  List<Match> matches(Path root) throws IOException {
    List<Match> matches = new ArrayList<>();
    Set<String> replaced = new HashSet<>();
    for (Path folder : RetainedCheckpoints.children(root)) {
      StateOwner owner = read(folder);
      if (!Files.isReadable(folder) || (owner != null && !owner.cluster.equals(cluster))) {
        continue;
      }
      RetainedCheckpoints checkpoints = new RetainedCheckpoints(folder);
      Set<String> shared =
          new TreeSet<>(owner == null ? topicsOfFormat1(checkpoints) : owner.topicsIn(checkpoints));
      shared.removeIf(topic -> !topics.includes(topic));
      if (owner != null && owner.replaces != null) {
        replaced.add(owner.replaces);
      }
      if (!shared.isEmpty() || (owner != null && continues(owner.topics))) {
        long written =
            checkpoints.newestFirst().stream()
                .mapToLong(checkpoint -> checkpoint.resolve("_metadata").toFile().lastModified())
                .max()
                .orElse(0);
        matches.add(new Match(folder, owner, shared, FileTime.fromMillis(written)));
      }
    }
    matches.removeIf(match -> replaced.contains(match.folder().getFileName().toString()));
    matches.sort(
        Comparator.comparingInt((Match match) -> match.shared().size())
            .thenComparing(Match::written)
            .reversed());
    return matches;
  }

  /** A job that only excludes more is the same job, and must resolve those topics' incidents. */
  private boolean continues(TopicSubscription former) {
    return former.label().equals(topics.label())
        || (former.terms().equals(topics.terms())
            && former.excluded().stream()
                .map(Pattern::pattern)
                .allMatch(topics.excluded().stream().map(Pattern::pattern).toList()::contains));
  }

  /** The same for two starts of one job at once, so that they meet at its lock. */
  Path unusedFolder(Path root) {
    String name =
        StringUtils.left(topics.label(), 40) + "-" + Integer.toHexString(cluster.hashCode());
    Path folder = root.resolve(name);
    for (int attempt = 2; Files.exists(folder.resolve(FILE)); attempt++) {
      folder = root.resolve(name + "-" + attempt);
    }
    return folder;
  }

  void write(Path folder) throws IOException {
    Path draft = Files.writeString(folder.resolve(FILE + ".new"), Json.pretty(this));
    Files.move(draft, folder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
  }

  private static @Nullable StateOwner read(Path folder) {
    Path file = folder.resolve(FILE);
    try {
      return Files.exists(file) ? Json.MAPPER.readValue(file.toFile(), StateOwner.class) : null;
    } catch (IOException e) {
      throw new InputException(
          "Cannot tell whose state is in "
              + folder
              + ": its "
              + FILE
              + " is damaged. Repair it, or move the folder away.");
    }
  }

  /** A checkpoint from before the owner's last start may hold topics that it has since given up. */
  private Collection<String> topicsIn(RetainedCheckpoints checkpoints) throws IOException {
    return Stream.concat(
            topics.named().stream(), checkpoints.topics().stream().filter(topics::includes))
        .toList();
  }

  /** Such a folder tells its cluster only through its name. */
  private Collection<String> topicsOfFormat1(RetainedCheckpoints checkpoints) throws IOException {
    for (Collection<String> guess : List.of(checkpoints.topics(), topics.named())) {
      if (!guess.isEmpty()
          && checkpoints.stateFolder().endsWith(Format1.folderName(cluster, guess))) {
        return guess;
      }
    }
    return List.of();
  }
}
