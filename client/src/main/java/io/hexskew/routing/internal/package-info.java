/**
 * What the client library shares with hexskew's commands: tables, and the routing topic's records.
 * Applications must not use it, since any release may change it.
 */
@NullMarked
package io.hexskew.routing.internal;

import org.jspecify.annotations.NullMarked;
