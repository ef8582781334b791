/**
 * Partitioners, the routing table and the producer plug-in. This package ships in the plug-in's
 * jar, so it uses nothing but kafka-clients, jackson-core, Cells, Key and the two exceptions.
 */
@NullMarked
package io.hexskew.routing;

import org.jspecify.annotations.NullMarked;
