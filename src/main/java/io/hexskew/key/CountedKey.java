package io.hexskew.key;

import org.jspecify.annotations.Nullable;

/** An {@link OpaqueKey} on its way into a table of counts: its id, and what would name it. */
public final class CountedKey {
  /** A table of counts keeps the text of a longer key in place of its bytes. */
  private static final int KEPT_BYTES = 128;

  /** Not even a buffer of records keeps more. */
  private static final int BUFFERED_BYTES = 4096;

  private final long id;
  private final Namer namer;
  private byte[] bytes;
  private @Nullable String text;
  private int fnv1a;

  /** Works out a key's text, which few keys are busy enough to need. */
  public interface Namer {
    String text(long id, byte[] key);
  }

  /** Keeps the array, which must not change afterwards. */
  public CountedKey(byte[] key, Namer namer) {
    this.id = OpaqueKey.idOf(key);
    this.namer = namer;
    this.bytes = key;
    if (key.length > BUFFERED_BYTES) {
      name();
    }
  }

  public long id() {
    return id;
  }

  /** The hash of Go's clients, for which the id has no room. */
  public int fnv1a() {
    return text == null ? OpaqueKey.fnv1a(bytes) : fnv1a;
  }

  public String text() {
    return text == null ? namer.text(id, bytes) : text;
  }

  /** This key, in bounded memory. */
  public CountedKey compact() {
    if (bytes.length > KEPT_BYTES) {
      name();
    }
    return this;
  }

  private void name() {
    fnv1a = OpaqueKey.fnv1a(bytes);
    text = namer.text(id, bytes);
    bytes = new byte[0];
  }
}
