package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.JsonPaths;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** A file's UTF-8 text, gunzipped if need be, with a limit on the length of a row. */
final class TextFile extends BufferedReader {
  static final int LONGEST_ROW = JsonPaths.MAX_BYTES;

  private static final int BUFFER = 1 << 16;

  private final Meter meter;

  private TextFile(Meter meter) {
    super(meter, BUFFER);
    this.meter = meter;
  }

  static TextFile open(Path file) throws IOException {
    InputStream bytes = new BufferedInputStream(Files.newInputStream(file), BUFFER);
    try {
      bytes.mark(2);
      boolean gzipped = (bytes.read() | bytes.read() << 8) == GZIPInputStream.GZIP_MAGIC;
      bytes.reset();
      TextFile text =
          new TextFile(
              new Meter(
                  new InputStreamReader(
                      gzipped ? new GZIPInputStream(bytes, BUFFER) : bytes, UTF_8)));
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
      return text;
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  /** Starts to measure the next row. */
  void beginRow(long line) {
    meter.line = line;
    meter.taken = 0;
  }

  private static final class Meter extends FilterReader {
    private long line = 1;
    private long taken;

    Meter(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] into, int from, int length) throws IOException {
      if (taken > LONGEST_ROW + BUFFER) {
        throw new IOException(
            "the row at line "
                + line
                + " is longer than "
                + (LONGEST_ROW >> 20)
                + " MiB."
                + " Look for a quote that is never closed, or for JSON that wraps its rows in an object");
      }
      int read = super.read(into, from, length);
      taken += read;
      return read;
    }
  }
}
