package io.hexskew.model;

/** Where counts come from. */
public enum CountMode {
  RECORDS,
  OFFSETS,
  SAMPLE
}
