package dev.swaprace.junit.secretive;

import dev.swaprace.Command;
import dev.swaprace.Sandbox;
import dev.swaprace.junit.RaceTest;

/** A race test whose command repeats a made-up secret. */
public class Login {
  @RaceTest
  void refused(Sandbox box) {
    box.race(Command.of("sh", "-c", "echo refused $WORD; exit 1").env("WORD", "made-up-value"));
  }
}
