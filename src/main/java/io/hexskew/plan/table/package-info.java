/** Fits routing tables to a load. */
@NullMarked
package io.hexskew.plan.table;

import org.jspecify.annotations.NullMarked;
