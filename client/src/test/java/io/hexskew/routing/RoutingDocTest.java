package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Cells;
import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.Promise;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Producers in other languages are written against the vectors in the manual. */
class RoutingDocTest {
  private static final Path PAGE = Path.of("docs", "routing.md");

  @Test
  void theRulesVectorsHold(@TempDir Path folder) throws IOException {
    String json = Files.readString(PAGE).split("```json", 2)[1].split("```", 2)[0];
    RoutingTable table = RoutingTable.load(Files.writeString(folder.resolve("routing.json"), json));

    for (List<String> row : rows("| key | value | hashed | hash | partition |")) {
      assertThat(
              Utils.murmur2(row.get(2).equals("empty") ? new byte[0] : bytes(row.get(2)))
                  & 0x7fffffff)
          .as("%s", row)
          .hasToString(row.get(3));
      assertThat(table.partition(bytes(row.get(0)), bytes(row.get(1))))
          .as("%s", row)
          .hasToString(row.get(4));
    }
  }

  @Test
  void theVectorsOfAncestorsHoldAlsoAfterWritingTheTableAgain() throws IOException {
    String section =
        Files.readString(PAGE).split("### Test vectors for ancestors", 2)[1].split("\n## ", 2)[0];
    List<String> examples = Stream.of(section.split("```json")).skip(1).toList();
    assertThat(examples).hasSize(2);
    for (String example : examples) {
      RoutingTable read = RoutingTable.parse(bytes(example.split("```", 2)[0]), "the manual");
      RoutingTable table = RoutingTable.parse(read.toBytes(), "its copy");
      assertThat(table).isEqualTo(read);
      for (List<String> row : rows(example, "| key | decided by | partition |")) {
        assertThat(table.partition(bytes(row.get(0)), null)).as("%s", row).hasToString(row.get(2));
      }
    }
  }

  @Test
  void thePartitionersVectorsHold() throws IOException {
    String names =
        Arrays.stream(KnownPartitioner.values())
            .map(KnownPartitioner::label)
            .collect(Collectors.joining(" | "));
    for (List<String> row : rows("| key | n | " + names + " |")) {
      for (KnownPartitioner known : KnownPartitioner.values()) {
        int n = Integer.parseInt(row.get(1));
        assertThat(known.partition(bytes(row.get(0)), Cells.ofHex(row.get(0)), n))
            .as("%s in %s", known, row)
            .hasToString(row.get(2 + Arrays.asList(KnownPartitioner.values()).indexOf(known)));
      }
    }
  }

  @Test
  void theProtocolsVectorsHold() throws IOException {
    String page = Files.readString(Path.of("docs", "routing-protocol.md"));
    byte[] record = bytes(page.split("```json", 2)[1].split("```", 2)[0]);
    TopicRoutes routes = RoutesFormat.read(record);

    for (List<String> row : rows(page, "| key | made | old | new | partition |")) {
      byte[] key = bytes(row.get(0));
      assertThat(
              List.of(
                  routes.table().partition(key, null),
                  routes.next().partition(key, null),
                  routes.withMade(Integer.parseInt(row.get(1))).partition(key, null, 12)))
          .hasToString(row.subList(2, 5).toString());
    }
    for (List<String> row :
        rows(page, "| partition | committed on partition 1 | first offset held |")) {
      SimulatedKafka kafka = new SimulatedKafka(12);
      kafka.routes = routes.withCall(null);
      kafka.commits.put(1, Long.parseLong(row.get(1)));
      int partition = Integer.parseInt(row.get(0));
      for (int p : new HashSet<>(List.of(1, partition))) {
        kafka.log(p).addAll(Collections.nCopies(9_000, new SimulatedKafka.Entry(0, "key", null)));
      }
      assertThat(kafka.member(true, 9_000, List.of(partition)).poll().count())
          .hasToString(row.get(2).replace("none", "9000"));
    }
  }

  @Test
  void theManualStatesThePromiseAndTheSetUpAsThePlanAndTheCommandDo() {
    assertThat(Path.of("docs", "rollout.md"))
        .content()
        .contains(
            Promise.TEXT, Promise.CONSUMER_SETUP, String.join("\n", Promise.PRODUCER_SETTINGS));
  }

  @Test
  void theManualsAnswerIsUnderstood() throws IOException {
    String page = Files.readString(Path.of("docs", "routing-protocol.md"));
    Answer answer = RoutesFormat.readAnswer(bytes(page.split("```json", 3)[2].split("```", 2)[0]));

    assertThat(List.of(answer.epoch, answer.timeoutMillis, answer.written.get(1)))
        .containsExactly(7L, 190_000L, 9_000L);
    assertThat(answer.drained && answer.guarded).isTrue();
  }

  private static List<List<String>> rows(String heading) throws IOException {
    return rows(Files.readString(PAGE), heading);
  }

  private static List<List<String>> rows(String page, String heading) {
    List<List<String>> rows =
        page.lines()
            .dropWhile(line -> !line.equals(heading))
            .skip(2)
            .takeWhile(line -> line.startsWith("|"))
            .map(
                line ->
                    Stream.of(line.replace("`", "").split("\\|"))
                        .skip(1)
                        .map(String::strip)
                        .toList())
            .toList();
    assertThat(rows).isNotEmpty();
    return rows;
  }

  private static byte[] bytes(String text) {
    return text.equals("null") ? null : text.getBytes(UTF_8);
  }
}
