/** What a scan adds to a backfill: windows that suit its range, and a look at the cluster. */
@NullMarked
package io.hexskew.scan;

import org.jspecify.annotations.NullMarked;
