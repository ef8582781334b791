package io.hexskew.kafka;

import io.hexskew.model.FailureException;

/** No broker answered in time. The same call may well succeed later. */
public final class UnreachableException extends FailureException {
  private static final long serialVersionUID = 1L;

  UnreachableException(String message) {
    super(message);
  }
}
