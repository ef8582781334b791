/** A plan's page and its other files. */
@NullMarked
package io.hexskew.plan.page;

import org.jspecify.annotations.NullMarked;
