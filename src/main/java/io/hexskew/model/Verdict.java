package io.hexskew.model;

/** What one window says, in the order in which the cases are tried. */
public enum Verdict {
  INCOMPLETE,
  THIN,
  BREACH,
  CLEAR,
  ELEVATED;

  /** Whether a window with this verdict was judged: its scores mean something. */
  public boolean judged() {
    return this != INCOMPLETE && this != THIN;
  }
}
