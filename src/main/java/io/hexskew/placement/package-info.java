/** What put sampled records on their partitions, and what would split a hot key. No broker. */
@NullMarked
package io.hexskew.placement;

import org.jspecify.annotations.NullMarked;
