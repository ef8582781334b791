/** Scores, verdicts, causes and the alert rule, as pure functions. */
@NullMarked
package io.hexskew.skew;

import org.jspecify.annotations.NullMarked;
