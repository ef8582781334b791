package io.hexskew.read;

/** A backfill's only topic cannot be read, and a restart would not change that. */
public final class UnreadableTopicException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UnreadableTopicException(RuntimeException cause) {
    super(cause);
  }
}
