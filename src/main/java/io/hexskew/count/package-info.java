/** Partial counts, partition clocks and window summaries. */
@NullMarked
package io.hexskew.count;

import org.jspecify.annotations.NullMarked;
