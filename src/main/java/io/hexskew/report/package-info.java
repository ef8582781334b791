/** The HTML report of a run: one file that needs no network. */
@NullMarked
package io.hexskew.report;

import org.jspecify.annotations.NullMarked;
