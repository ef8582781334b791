package io.hexskew.model;

/** Whether consumers fall behind on the hot partition. */
public enum Impact {
  LAGGING,
  ABSORBED,
  UNKNOWN
}
