/** Compares two runs against a guardrail. */
@NullMarked
package io.hexskew.diff;

import org.jspecify.annotations.NullMarked;
