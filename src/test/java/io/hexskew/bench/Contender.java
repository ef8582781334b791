package io.hexskew.bench;

import java.util.concurrent.Callable;

/** A way to count a topic. */
interface Contender {
  int PARALLELISM = 2;
  int HEAP_MEGABYTES = 2048;

  /** Does the work, which is timed. What it returns is called afterwards, and is not. */
  Callable<Digest> count(Topic topic) throws Exception;
}
