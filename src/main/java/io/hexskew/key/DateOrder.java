package io.hexskew.key;

/** Whether 01/02/2024 has its day or its month first. */
public enum DateOrder {
  DMY,
  MDY
}
