package io.hexskew.fileimport;

/** What can be wrong with a row, or worth knowing about it, and what then becomes of the row. */
enum RowIssue {
  NOT_JSON("left out for malformed JSON"),
  TOO_MANY_FIELDS("left out for having more fields than the header"),
  NO_TIME("left out for lack of a readable time"),
  NO_PLACE("left out for lack of a readable position or cell"),
  UNLOCATED("counted by key, but left off the map, for lack of a readable position or cell"),
  NO_PARTITION("left out for lack of a partition number"),
  COARSE("counted in a cell that is coarser than --resolution"),
  DATE_ONLY("counted at midnight for lack of a time of day"),
  CLOCK_CHANGE(
      "written with no zone during a change of the clocks, and read by the offset before it");

  private final String outcome;

  RowIssue(String outcome) {
    this.outcome = outcome;
  }

  String outcome() {
    return outcome;
  }
}
