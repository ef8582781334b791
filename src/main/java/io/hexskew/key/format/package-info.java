/** How a topic's records are decoded: values in JSON, Avro and Protobuf, and their schemas. */
@NullMarked
package io.hexskew.key.format;

import org.jspecify.annotations.NullMarked;
