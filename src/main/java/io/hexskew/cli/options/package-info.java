/** The options of all commands, from flags, job files and the cluster. */
@NullMarked
package io.hexskew.cli.options;

import org.jspecify.annotations.NullMarked;
