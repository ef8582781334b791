/** What the operators send one another. */
@NullMarked
package io.hexskew.flink.message;

import org.jspecify.annotations.NullMarked;
