package io.hexskew.plan.page;

import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Plan;
import io.hexskew.plan.Proposal;
import io.hexskew.routing.internal.RoutingTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.stream.Stream;

/** Writes a plan's files. */
public final class PlanFolder {
  private PlanFolder() {}

  /** Refuses a folder that {@link #write} would refuse, so that no planning is wasted. */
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

  /** Writes all files into a new or empty folder, and returns the page. */
  public static Path write(Proposal proposal, Path folder) {
    checkEmpty(folder);
    try {
      write(folder.resolve("plan.json"), Json.pretty(proposal.plan()));
      RoutingTable recommended = proposal.recommendedTable();
      if (recommended != null) {
        write(folder.resolve(Plan.ROUTING), recommended.toJson());
      }
      for (Map.Entry<String, RoutingTable> table : proposal.tables().entrySet()) {
        write(folder.resolve(Plan.fileOf(table.getKey())), table.getValue().toJson());
      }
      return write(folder.resolve("plan.html"), PlanPage.render(proposal));
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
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
