/** Starts a job: its typed settings, embedded Flink and the state folder. */
@NullMarked
package io.hexskew.launch;

import org.jspecify.annotations.NullMarked;
