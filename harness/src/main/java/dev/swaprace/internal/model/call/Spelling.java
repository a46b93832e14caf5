package dev.swaprace.internal.model.call;

/** Say how a call names its file. */
public enum Spelling {
  ABSOLUTE,
  CWD_RELATIVE,
  DESCRIPTOR_RELATIVE,
  PROC_SELF_FD
}
