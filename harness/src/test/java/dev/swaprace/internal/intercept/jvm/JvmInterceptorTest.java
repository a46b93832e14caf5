package dev.swaprace.internal.intercept.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.model.Operation;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import jnr.ffi.LibraryLoader;
import jnr.posix.POSIX;
import jnr.posix.POSIXFactory;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JvmInterceptorTest {
  public interface At {
    int mkdirat(int directory, String name, int mode);

    long syscall(long number, int directory, byte[] name, int mode);
  }

  /** Loaded before the hooks are, where this class runs first. */
  private static final POSIX LIBC = POSIXFactory.getNativePOSIX();

  private final JvmInterceptor interceptor = JvmInterceptor.install(ByteBuddyAgent::install);
  private final List<Request> seen = new CopyOnWriteArrayList<>();
  private final List<String> results = new CopyOnWriteArrayList<>();
  @TempDir Path directory;

  private JvmInterceptor.Subscription listen(int errno) {
    ThreadLocal<Boolean> ours = ThreadLocal.withInitial(() -> false);
    return interceptor.listen(
        new JvmListener() {
          @Override
          public int before(Request request) {
            ours.set(request.paths().get(0).path().startsWith(directory + "/"));
            if (ours.get()) {
              seen.add(request);
            }
            return ours.get() ? errno : 0;
          }

          @Override
          public void after(String result) {
            if (ours.get()) {
              results.add(result);
            }
          }
        });
  }

  @Test
  void aCallFromAnotherThreadHasItsFlagsAndResult() throws Exception {
    try (var unused = listen(0)) {
      CompletableFuture.runAsync(
              () -> {
                assertThatThrownBy(() -> new FileOutputStream(directory + "/no/file", true))
                    .isInstanceOf(FileNotFoundException.class);
                assertThat(new File(directory + "/new").mkdir()).isTrue();
              })
          .get();
    }
    assertThat(seen)
        .extracting(Request::operation)
        .containsExactly(Operation.OPEN, Operation.MKDIR);
    assertThat(seen.get(0).flags())
        .containsExactlyInAnyOrder(Flag.WRITE, Flag.WRITE_ONLY, Flag.CREATE, Flag.APPEND);
    assertThat(results).containsExactly("No such file or directory", "ok");
  }

  @Test
  void anInjectedErrnoHasItsOwnWords() throws Exception {
    Path file = directory.resolve("file");
    assertThat(file).doesNotExist();
    try (var unused = listen(Errno.ENOSPC.number)) {
      assertThatThrownBy(() -> Files.writeString(file, ""))
          .hasMessage(file + ": No space left on device");
      assertThatThrownBy(() -> new FileOutputStream(file.toFile()))
          .hasMessageEndingWith("(No space left on device)");
    }
  }

  @Test
  void anInjectedErrnoFailsEachFamilyInItsOwnWay() throws Exception {
    Path file = Files.writeString(directory.resolve("file"), "text");
    At at = LibraryLoader.create(At.class).load("c");
    try (var unused = listen(Errno.EACCES.number)) {
      assertThatThrownBy(() -> Files.readString(file)).isInstanceOf(AccessDeniedException.class);
      assertThatThrownBy(() -> new FileInputStream(file.toFile()))
          .isInstanceOf(FileNotFoundException.class);
      assertThat(Files.exists(file)).isFalse();
      assertThat(Files.isRegularFile(file)).isFalse();
      assertThat(file.toFile().delete()).isFalse();
      assertThat(at.mkdirat(-100, directory + "/new", 0700)).isEqualTo(-1);
      assertThat(jnr.ffi.Runtime.getRuntime(at).getLastError()).isEqualTo(Errno.EACCES.number);
    }
    assertThat(directory.toFile().list()).containsExactly("file");
  }

  @Test
  void jnrPosixAndNumberedSystemCallsAreIntercepted() {
    At at = LibraryLoader.create(At.class).load("c");
    try (var unused = listen(0)) {
      LIBC.close(LIBC.open(directory + "/file", 0101, 0600));
      LIBC.lstat(directory + "/file");
      LIBC.rename(directory + "/file", directory + "/other");
      at.syscall(Arch.CURRENT.pick(258, 34), -100, (directory + "/new\0").getBytes(UTF_8), 0700);
    }
    assertThat(seen).extracting(Request::verb).containsExactly("open", "lstat", "rename", "mkdir");
  }

  @Test
  void aWrapperThatIsNotInTheTableFailsTheInstall() {
    ClassWriter future = new ClassWriter(0);
    future.visit(Opcodes.V17, 0, Hooks.DISPATCHER, null, "java/lang/Object", null);
    future.visitMethod(
        Opcodes.ACC_STATIC | Opcodes.ACC_NATIVE, "shred", "(Lsun/nio/fs/UnixPath;)V", null, null);
    List<String> problems = new ArrayList<>();
    new HookTransformer(problems)
        .transform(null, Hooks.DISPATCHER, null, null, future.toByteArray());
    assertThat(problems).anyMatch(problem -> problem.endsWith("shred is unknown"));
  }

  @Test
  void theSelfTestNamesWhatNoListenerSaw() {
    assertThat(new SelfTest().run())
        .contains("File.delete is not intercepted", "SecureDirectoryStream is not intercepted");
  }
}
