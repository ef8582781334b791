/** The Flink job: its graph, operators, gauges and sinks. */
@NullMarked
package io.hexskew.job;

import org.jspecify.annotations.NullMarked;
