package io.hexskew.finding;

import org.jspecify.annotations.Nullable;

/**
 * Why a topic is called neither skewed nor balanced.
 *
 * @param text follows "No verdict on TOPIC:", and says what would help
 * @param advice leads to the command, or says why there is none
 * @param command gets a verdict, or finds what stands in its way; null where none can
 */
public record NoVerdict(Kind kind, String text, String advice, @Nullable String command) {
  /** With the command that would get a verdict now. */
  static NoVerdict until(Rerun rerun, Kind kind, String text) {
    return new NoVerdict(kind, text, "To get a verdict, run:", rerun.command());
  }

  /** With the same command again, since only the topic can change that. */
  static NoVerdict untilMoreRecords(Rerun rerun, Kind kind, String text) {
    return new NoVerdict(kind, text, "Once there are more records, run:", rerun.command());
  }

  /** In the order in which they need a reader's attention. */
  public enum Kind {
    UNREAD("could not be read"),
    WRONG_CLOCKS("wrong clocks"),
    INCOMPLETE("mostly incomplete"),
    UNSETTLED_BYTES("a longer range must tell whether large records keep to one partition"),
    UNSETTLED_SAMPLE("a sample cannot tell whether large records make a partition hot"),
    TOO_SHORT("too short"),
    THIN("too few records for the window size"),
    FEW_PARTITIONS("one partition"),
    EMPTY("no records");

    private final String label;

    Kind(String label) {
      this.label = label;
    }

    /** A few words that fit any number of topics. */
    public String label() {
      return label;
    }
  }
}
