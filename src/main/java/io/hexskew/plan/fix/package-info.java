/** One class for each kind of change that a plan tries. */
@NullMarked
package io.hexskew.plan.fix;

import org.jspecify.annotations.NullMarked;
