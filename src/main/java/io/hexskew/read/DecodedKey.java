package io.hexskew.read;

import io.hexskew.key.grid.Cells;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link RecordDecoder} needs of a record's key.
 *
 * @param cell the one that it holds, or {@link Cells#NONE}
 * @param bytes null where nothing but the cell is needed
 */
record DecodedKey(long cell, @Nullable ByteBuffer bytes) {}
