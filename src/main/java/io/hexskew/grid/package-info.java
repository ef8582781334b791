/** H3 cells: bit operations, and the only native calls. */
@NullMarked
package io.hexskew.grid;

import org.jspecify.annotations.NullMarked;
