/**
 * All that is known of format 1, in which each topic had operators of its own: how to read its
 * savepoints, and how to rewrite them in today's format.
 */
@NullMarked
package io.hexskew.flink.format1;

import org.jspecify.annotations.NullMarked;
