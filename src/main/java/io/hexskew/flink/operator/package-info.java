/** The operators that merge counts, sample lag and score windows, and their gauges. */
@NullMarked
package io.hexskew.flink.operator;

import org.jspecify.annotations.NullMarked;
