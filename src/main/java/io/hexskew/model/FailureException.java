package io.hexskew.model;

/** A failure whose message already names the cause. The command ends with status 1. */
public class FailureException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public FailureException(String message) {
    super(message);
  }
}
