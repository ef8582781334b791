/** Consumer lag: its scores, and what it means for an alert. */
@NullMarked
package io.hexskew.lag;

import org.jspecify.annotations.NullMarked;
