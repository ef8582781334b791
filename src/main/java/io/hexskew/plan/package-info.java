/** Scores the fixes for a topic, and recommends one. */
@NullMarked
package io.hexskew.plan;

import org.jspecify.annotations.NullMarked;
