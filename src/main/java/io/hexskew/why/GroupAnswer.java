package io.hexskew.why;

import io.hexskew.model.GroupDiagnosis;
import org.jspecify.annotations.Nullable;

/**
 * Why one group is behind.
 *
 * @param command for a stuck group, a shell command that prints the record at its commit
 */
public record GroupAnswer(GroupDiagnosis diagnosis, @Nullable String command) {
  /** With the command at the end of its summary. */
  public GroupDiagnosis whole() {
    return command == null ? diagnosis : diagnosis.saying(command);
  }
}
