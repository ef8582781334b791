package io.hexskew.model;

/** A traffic light for {@code ratio}: green below 2, watch up to 5, red above. */
public enum Band {
  GREEN,
  WATCH,
  RED
}
