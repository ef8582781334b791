package io.hexskew.model;

/** What makes an incident critical. Lag on its hot partition always does. */
public enum PageOn {
  LAG,
  /** Also a ratio above its threshold, whatever the impact. */
  RATIO,
  /** As {@link #LAG}, and as {@link #RATIO} while a named group cannot be read. */
  LAG_IF_READABLE
}
