package io.hexskew.plan;

import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Rule;
import io.hexskew.page.Shape;
import io.hexskew.routing.internal.RoutingTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan, and the files that go with it. */
public final class Proposal {
  public static final String PLAN = "plan.json";
  public static final String PAGE = "plan.html";

  /** The one table to deploy. Where the plan recommends none, there is no such file. */
  public static final String ROUTING = "routing.json";

  private static final String OPTIONS = "options";

  private final Plan plan;
  private final Map<String, RoutingTable> tables;
  private final Rule rule;

  /** Empty where there are no regions. */
  private final List<Shape> map;

  Proposal(Plan plan, Map<String, RoutingTable> tables, Rule rule, List<Shape> map) {
    this.rule = rule;
    this.plan = plan;
    this.tables = tables;
    this.map = map;
  }

  /** Where the table of an option is written, within the plan's folder. */
  static String fileOf(String option) {
    return OPTIONS + "/" + option + ".json";
  }

  public Plan plan() {
    return plan;
  }

  /** By id, the table of each option that is one. */
  public Map<String, RoutingTable> tables() {
    return tables;
  }

  public @Nullable RoutingTable recommendedTable() {
    return tables.get(plan.recommended());
  }

  /** What to do, its gain and its cost. */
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

  /** Writes all files into a new or empty folder, and returns what then stands at its top. */
  public List<Path> writeTo(Path folder) {
    checkEmpty(folder);
    List<Path> written = new ArrayList<>();
    try {
      written.add(write(folder.resolve(PAGE), PlanPage.render(plan, rule, map)));
      written.add(write(folder.resolve(PLAN), Json.pretty(plan)));
      RoutingTable recommended = recommendedTable();
      if (recommended != null) {
        written.add(write(folder.resolve(ROUTING), recommended.toJson()));
      }
      for (Map.Entry<String, RoutingTable> table : tables.entrySet()) {
        write(folder.resolve(fileOf(table.getKey())), table.getValue().toJson());
      }
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
    if (!tables.isEmpty()) {
      written.add(folder.resolve(OPTIONS));
    }
    return written;
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    return Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
  }

  private static InputException unwritable(Path folder, IOException cause) {
    return new InputException(
        "Cannot write to " + folder + " (" + cause.getMessage() + "). Give --out another folder.");
  }
}
