/** What every source shares: the first stage of counting and the elements that it emits. */
@NullMarked
package io.hexskew.source;

import org.jspecify.annotations.NullMarked;
