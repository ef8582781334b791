/** Results, laid out for a terminal. */
@NullMarked
package io.hexskew.cli.text;

import org.jspecify.annotations.NullMarked;
