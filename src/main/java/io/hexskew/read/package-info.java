/**
 * Reads topics and counts their windows: whole, by sample or by offsets. Knows nothing of Flink.
 */
@NullMarked
package io.hexskew.read;

import org.jspecify.annotations.NullMarked;
