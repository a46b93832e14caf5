package dev.swaprace.internal.benchmarks;

/** Run the named parts. Each prints a Markdown table. */
public final class Main {
  private Main() {}

  public static void main(String[] parts) throws Exception {
    for (String part : parts) {
      switch (part) {
        case "schedule" -> Costs.ofASchedule();
        case "call" -> Costs.ofACall();
        case "start" -> WholeCommands.start();
        case "sizes" -> RealSizes.trees();
        case "untouched" -> RealSizes.untouched();
        case "server" -> LivingServers.compare();
        case "stacks" -> WholeCommands.stacks();
        case "jobs" -> WholeCommands.jobs();
        case "scale" -> Growth.withTheTree();
        case "soak" -> Growth.withTheRuns();
        case "loop" -> FlippingLoop.compare();
        case "bugs" -> Fuzzing.bugs(true);
        case "blind" -> Fuzzing.bugs(false);
        case "safedir" -> ViewCost.compare();
        case "survival" -> Fuzzing.survival();
        default -> throw new IllegalArgumentException("There is no part " + part + ".");
      }
    }
  }
}
