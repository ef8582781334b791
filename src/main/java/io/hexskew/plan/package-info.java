/** What each change to a topic's sharding would do, and whether one that was made did harm. */
@NullMarked
package io.hexskew.plan;

import org.jspecify.annotations.NullMarked;
