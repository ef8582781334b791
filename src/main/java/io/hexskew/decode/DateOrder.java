package io.hexskew.decode;

/** Whether 01/02/2024 has its day or its month first. */
public enum DateOrder {
  DMY,
  MDY
}
