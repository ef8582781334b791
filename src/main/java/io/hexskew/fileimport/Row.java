package io.hexskew.fileimport;

import org.jspecify.annotations.Nullable;

/**
 * One row of a file.
 *
 * @param text what a producer would send as the value
 * @param fields the fields that were asked for, in that order; blank where the row has none
 * @param fault why the row cannot be split into fields; null if it can
 */
record Row(long line, String text, String[] fields, @Nullable Remark fault) {}
