package io.hexskew.model;

/** What one window says, in the order in which the cases are tried. */
public enum Verdict {
  INCOMPLETE,
  THIN,
  BREACH,
  CLEAR,
  ELEVATED
}
