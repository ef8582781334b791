/** Applies a fix in stages, and compares the runs before and after it. */
@NullMarked
package io.hexskew.rollout;

import org.jspecify.annotations.NullMarked;
