package io.hexskew.finding;

/**
 * Why a topic is called neither skewed nor balanced.
 *
 * @param text follows "No verdict on TOPIC:", and says what would help
 */
public record NoVerdict(Kind kind, String text) {
  /** In the order in which they need a reader's attention. */
  public enum Kind {
    UNREAD("could not be read"),
    WRONG_CLOCKS("wrong clocks"),
    INCOMPLETE("mostly incomplete"),
    UNSETTLED_BYTES("a longer range must tell whether large records keep to one partition"),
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
