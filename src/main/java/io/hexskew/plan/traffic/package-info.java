/** A run's counts by window and key, and how its producers place them. */
@NullMarked
package io.hexskew.plan.traffic;

import org.jspecify.annotations.NullMarked;
