package dev.swaprace.internal.cli;

import dev.swaprace.internal.intercept.jvm.JvmInterceptor;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Sessions;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Machine;
import dev.swaprace.internal.run.sandbox.Protection;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.system.elf.Libdw;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Landlock;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import net.bytebuddy.agent.ByteBuddyAgent;
import picocli.CommandLine.Model.CommandSpec;

/** Try each mechanism for real, and say what this machine supports. */
final class DoctorCommand implements Callable<Integer> {
  final CommandSpec spec;
  private final Terminal terminal;
  private boolean failed;

  DoctorCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "Say what this machine supports.",
            Option.SANDBOX_DIR::equals,
            "swaprace doctor [options]");
  }

  @Override
  public Integer call() {
    Options options = Syntax.options(spec);
    Machine machine = Machine.current();
    check(
        "system",
        () -> {
          Arch.requireSupported();
          return machine.kernel()
              + " on "
              + machine.processor()
              + ", Java "
              + machine.java()
              + ", Swaprace "
              + machine.swaprace();
        });
    if (failed) {
      return Exit.USAGE;
    }
    check(
        "sandbox",
        () -> {
          try (Workspace workspace = new Workspace(options)) {
            String place = Paths.parent(Paths.parent(workspace.lane(0).layout().base()));
            return place
                + (Fs.mount(place).tmpfs() ? " (tmpfs), " : ", ")
                + (Fs.mount(place).freeBytes() >> 20)
                + " MiB free, inotify works";
          }
        });
    check(
        "Java targets",
        () -> {
          JvmInterceptor.install(ByteBuddyAgent::install);
          return "the JVM interceptor passes its self-test";
        });
    check(
        "commands",
        () -> {
          try (Sessions sessions = new Sessions()) {
            ProcessInterceptor.selfTest(sessions);
          }
          return "seccomp user notification works";
        });
    check(
        "confinement",
        () -> {
          try (Workspace workspace = new Workspace(options)) {
            Protection.requireLandlock(workspace);
          }
          return "Landlock, version "
              + Landlock.version()
              + ", keeps a run from changing files outside its sandbox";
        });
    check(
        "private copy",
        () -> {
          try (Workspace workspace = new Workspace(options)) {
            Protection.requirePrivateCopy(workspace);
          }
          return "such a change goes to a copy, and so does one of a mode, an owner or a time";
        });
    line(
        Libdw.isPresent() ? "ok" : "note",
        "libdw",
        Libdw.isPresent()
            ? "findings in C, C++ and Rust name their lines, given debugging information"
            : "not found. It would add the lines and functions of C, C++ and Rust programs: install"
                + " libdw1, or elfutils-libs. Other languages need nothing");
    String scope = Fs.text("/proc/sys/kernel/yama/ptrace_scope").strip();
    line("note", "Yama", yama(scope));
    for (String setting : List.of("protected_symlinks", "protected_hardlinks")) {
      String value = Fs.text("/proc/sys/fs/" + setting).strip();
      if (!value.isEmpty()) {
        line(
            "note",
            setting,
            value + "; it does not affect the search, whose attacker is the target's own user");
      }
    }
    return failed ? Exit.USAGE : Exit.GREEN;
  }

  private static String yama(String scope) {
    return switch (scope) {
      case "" -> "not in this kernel, so it keeps no target's memory from Swaprace";
      case "0" -> "ptrace_scope is 0, so it keeps no target's memory from Swaprace";
      case "1" ->
          "ptrace_scope is 1: only descendants can be read, so Swaprace adopts a target's orphans";
      case "2" ->
          "ptrace_scope is 2: commands need CAP_SYS_PTRACE, or sysctl kernel.yama.ptrace_scope=1";
      default ->
          "ptrace_scope is "
              + scope
              + ": no command can be raced until a boot with 0 or 1; --java works";
    };
  }

  private void check(String subject, Supplier<String> probe) {
    try {
      line("ok", subject, probe.get());
    } catch (UsageException | SystemException | LinkageError e) {
      failed = true;
      line("NO", subject, String.valueOf(e.getMessage()));
    }
  }

  private void line(String state, String subject, String text) {
    terminal.out.printf("%-5s %-20s %s%n", state, subject, Text.printable(text));
  }
}
