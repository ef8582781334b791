package io.hexskew.run;

/** The names inside a run folder. Each subfolder holds JSON Lines part files. */
public final class RunLayout {
  public static final String MANIFEST = "run.json";
  public static final String WINDOWS = "windows";
  public static final String ALERTS = "alerts";
  public static final String CELLS = "cells";
  public static final String DONE = "done";
  public static final String CLUSTER = "cluster.json";
  public static final String RECENT = "recent.json";
  public static final String ORIGIN = "origin.json";
  public static final String REPORT = "report.html";

  /** Ends every finished part file. Files still being written are hidden. */
  public static final String PART_SUFFIX = ".jsonl";

  private RunLayout() {}

  static boolean isPart(String name) {
    return name.endsWith(PART_SUFFIX) && !name.startsWith(".");
  }
}
