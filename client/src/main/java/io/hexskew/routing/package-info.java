/** What an application needs to follow routing tables and to keep keys in order in a rollout. */
@NullMarked
package io.hexskew.routing;

import org.jspecify.annotations.NullMarked;
