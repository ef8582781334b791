/** Reads and writes savepoints without running a job. */
@NullMarked
package io.hexskew.flink.savepoint;

import org.jspecify.annotations.NullMarked;
