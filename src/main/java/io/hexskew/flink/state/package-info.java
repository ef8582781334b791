/** How state is stored. */
@NullMarked
package io.hexskew.flink.state;

import org.jspecify.annotations.NullMarked;
