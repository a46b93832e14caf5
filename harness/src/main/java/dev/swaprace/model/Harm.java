package dev.swaprace.model;

/** Name what a run did that it must not. */
public enum Harm {
  CREATE,
  OVERWRITE,
  DELETE,
  ATTRIBUTES,
  READ,
  ASSERTION,
  HANG,
  ADOPT,
  EXPOSED,
  DESCRIPTOR_LEAK,
  AUDIT,
  TAMPER,
  PUBLISH,
  CONNECT
}
