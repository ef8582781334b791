package io.hexskew.model;

/** A user's mistake, told in a sentence or two. The command ends with status 2. */
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InputException(String message) {
    super(message);
  }
}
