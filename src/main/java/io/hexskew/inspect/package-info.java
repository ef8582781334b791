/** What a sample of a topic's recent records says about how it is keyed and partitioned. */
@NullMarked
package io.hexskew.inspect;

import org.jspecify.annotations.NullMarked;
