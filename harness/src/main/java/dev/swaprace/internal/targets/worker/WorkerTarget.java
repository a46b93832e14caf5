package dev.swaprace.internal.targets.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.intercept.jvm.ClassFiles;
import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.ClassPath;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.Target;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.command.Surroundings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.Type;

/**
 * Run a static method in a worker JVM, which is reused from run to run and replaced when it dies or
 * hangs.
 */
public final class WorkerTarget implements Target {
  private final List<String> arguments;
  private final Options options;
  private final Workers workers;
  private int process;

  public WorkerTarget(List<String> arguments, Options options, Workers workers) {
    this.workers = workers;
    this.arguments = arguments;
    this.options = options;
  }

  @Override
  public Language language() {
    return Language.JAVA;
  }

  @Override
  public long host(Lane lane) {
    return process;
  }

  @Override
  public Host keptIn() {
    return Host.JVM;
  }

  @Override
  public Ending execute(Lane lane, CallHandler handler) {
    Launch launch = Surroundings.launch(lane, options, command(lane));
    byte[] fed = Surroundings.input(lane, options);
    List<Object> job = List.of(arguments, options);
    Supplier<Worker> start =
        () ->
            new Worker(
                launch,
                options.text(Option.JAVA, "").strip(),
                arguments.stream()
                    .map(argument -> lane.layout().expand(argument, options.here()))
                    .toList(),
                fed == null ? new byte[0] : fed,
                job,
                lane.workspace().sessions());
    // A JVM cannot change its arguments or its directory, which may be one of an earlier run.
    Worker worker =
        workers.get(
            options.text(Option.JAVA, ""),
            old ->
                old.job.equals(job)
                    && Fs.stat("/proc/" + old.process() + "/cwd").inode()
                        == Fs.stat(launch.directory()).inode(),
            start);
    String complaint = ClassPath.of(options).complaint();
    Ending ending;
    try {
      ending = worker.run("", handler, lane, options.timeout(), options.expectedExit());
    } catch (UsageException e) {
      String why = UsersJdk.whyClassesMayLack(options);
      throw why.isEmpty() || e instanceof UnsupportedSystemException
          ? e
          : new UsageException(e.getMessage() + " " + why, e);
    }
    if (!complaint.isEmpty()) {
      handler.note(complaint);
    }
    if (fed == null && handler.watchesInput() && worker.readItsInput()) {
      handler.inputRead();
    }
    process = worker.process();

    return ending;
  }

  private List<String> command(Lane lane) {
    Layout layout = lane.layout();
    List<String> flags =
        new ArrayList<>(
            List.of("-Duser.home=" + layout.home(), "-Djava.io.tmpdir=" + layout.tmp()));
    // JNR unpacks its native library as the worker starts, which must not be in a territory.
    flags.add("-Djffi.extract.dir=" + layout.runtime());
    flags.addAll(options.all(Option.JVM_ARG));
    String classPath =
        Arrays.stream(options.text(Option.CLASS_PATH, ".").split(":"))
            .map(entry -> options.absolute(layout.expand(entry, options.here())))
            .collect(joining(":"));
    return command(UsersJdk.java(), flags, classPath, lane.workspace());
  }

  /** Give the command that starts a worker. */
  public static List<String> command(
      String java, List<String> flags, String classPath, Workspace workspace) {
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-javaagent:" + bootJar(workspace)));
    command.addAll(flags);
    command.addAll(List.of("-cp", classPath, WorkerBoot.class.getName()));
    for (Class<?> type : List.of(WorkerMain.class, ClassReader.class)) {
      command.add(ClassFiles.location(type).toString());
    }
    return command;
  }

  private static synchronized String bootJar(Workspace workspace) {
    String path = workspace.file("worker.jar");
    if (!Fs.lstat(path).exists()) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      String manifest =
          "Manifest-Version: 1.0\nPremain-Class: "
              + WorkerBoot.class.getName()
              + "\nCan-Retransform-Classes: true\n";
      try (JarOutputStream jar =
          new JarOutputStream(
              bytes, new Manifest(new ByteArrayInputStream(manifest.getBytes(UTF_8))))) {
        jar.putNextEntry(new JarEntry(Type.getInternalName(WorkerBoot.class) + ".class"));
        jar.write(ClassFiles.read(WorkerBoot.class));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Pinned.writeFile(path, bytes.toByteArray(), 0644, 0, 0);
    }
    return path;
  }
}
