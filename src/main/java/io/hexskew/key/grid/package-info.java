/** H3 cells: bit operations, and the only native calls. */
@NullMarked
package io.hexskew.key.grid;

import org.jspecify.annotations.NullMarked;
