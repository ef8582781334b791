/** Options, commands and exit codes. The only package that prints. */
@NullMarked
package io.hexskew.cli;

import org.jspecify.annotations.NullMarked;
