package io.hexskew.run;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** A run's folder on some file system. Names are relative to it, with {@code /} between parts. */
public interface RunFiles {
  /** The file as a message names it. */
  String describe(String name);

  /** The names of what a subfolder holds, without its own; none if it does not exist. */
  List<String> list(String subfolder) throws IOException;

  InputStream open(String name) throws IOException;

  /** Creates a file, and its folder. It fails if the file exists. */
  OutputStream create(String name) throws IOException;
}
