package io.hexskew.plan;

import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.routing.RoutingTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A plan, and the routing tables that go with it.
 *
 * @param tables by file name
 */
public record Proposal(Plan plan, Map<String, RoutingTable> tables) {
  public static final String PLAN = "plan.json";
  public static final String PAGE = "plan.html";
  public static final String ROUTING = "routing.json";

  /** Written only where the recommended option is a table, and a cheaper one than the best. */
  public static final String RECOMMENDED = "routing-recommended.json";

  /** What to do and its predicted result, in a sentence or two. */
  public String recommendation() {
    return plan.recommendation();
  }

  /** Refuses a folder that {@link #writeTo} would refuse, so that no planning is wasted. */
  public static void checkEmpty(Path folder) {
    if (!Files.exists(folder)) {
      return;
    }
    if (!Files.isDirectory(folder)) {
      throw new InputException(folder + " is a file. Give --out a new or empty folder.");
    }
    try (Stream<Path> entries = Files.list(folder)) {
      if (entries.findAny().isPresent()) {
        throw new InputException(folder + " is not empty. Give --out a new or empty folder.");
      }
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
  }

  /** Writes all files into a new or empty folder, and returns them. */
  public List<Path> writeTo(Path folder) {
    checkEmpty(folder);
    Map<Path, String> files = new LinkedHashMap<>();
    files.put(folder.resolve(PAGE), PlanPage.render(plan));
    files.put(folder.resolve(PLAN), Json.pretty(plan));
    tables.forEach((name, table) -> files.put(folder.resolve(name), table.toJson()));
    try {
      Files.createDirectories(folder);
      for (Map.Entry<Path, String> file : files.entrySet()) {
        Files.writeString(file.getKey(), file.getValue(), StandardOpenOption.CREATE_NEW);
      }
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
    return List.copyOf(files.keySet());
  }

  private static InputException unwritable(Path folder, IOException cause) {
    return new InputException(
        "Cannot write to " + folder + " (" + cause.getMessage() + "). Give --out another folder.");
  }
}
