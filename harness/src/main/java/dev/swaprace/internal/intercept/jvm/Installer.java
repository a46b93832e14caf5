package dev.swaprace.internal.intercept.jvm;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.SimpleRemapper;

/**
 * Define the bridge and hook the JDK, once in a JVM. The bridge is defined straight into {@code
 * java.base}: extending the boot class path would need a jar on disk and would print a warning.
 */
final class Installer {
  private Installer() {}

  /** Install, and return what could not be hooked. */
  static Collection<String> install(Instrumentation instrumentation)
      throws ReflectiveOperationException, IOException, UnmodifiableClassException {
    Collection<String> problems = new CopyOnWriteArrayList<>();
    Function<byte[], Class<?>> definer = definer(instrumentation);
    Class<?> unusedBridge = definer.apply(renamed(Bridge.class, HookedMethod.BRIDGE));
    Class<?> unusedQueues = definer.apply(renamed(TimerQueues.class, Idleness.QUEUES));
    Class<?> unusedPaths = definer.apply(renamed(HeldPaths.class, HeldPaths.COPY));
    Class<?> unusedRelay = definer.apply(FileRelay.generate(problems));
    HookTransformer transformer = new HookTransformer(problems);
    List<Class<?>> classes = new ArrayList<>();
    for (String owner : transformer.owners()) {
      classes.add(Class.forName(owner.replace('/', '.'), false, null));
    }
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      if (loaded.getName().contains(HookTransformer.JNR_MARK)
          && instrumentation.isModifiableClass(loaded)) {
        classes.add(loaded);
      }
    }
    // It stays registered, so that the hooks survive when Mockito or another agent retransforms a
    // class.
    instrumentation.addTransformer(transformer, true);
    instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
    for (Hooks.Single single : Hooks.SINGLES) {
      if (!transformer.hooked(single.hook())) {
        problems.add(single.hook() + " was not found");
      }
    }
    if (!transformer.hooked(OwnerReading.ATTRIBUTES)) {
      problems.add("the owner in " + OwnerReading.ATTRIBUTES + " was not found");
    }
    return problems;
  }

  @SuppressWarnings(
      "deprecation") // The newer constructor is missing from the Byte Buddy that a user's Mockito
  // may bring.
  private static byte[] renamed(Class<?> type, String name) throws IOException {
    ClassWriter writer = new ClassWriter(0);
    SimpleRemapper rename = new SimpleRemapper(Type.getInternalName(type), name);
    new ClassReader(ClassFiles.read(type)).accept(new ClassRemapper(writer, rename), 0);
    return writer.toByteArray();
  }

  @SuppressWarnings("unchecked")
  private static Function<byte[], Class<?>> definer(Instrumentation instrumentation)
      throws ReflectiveOperationException, IOException {
    Class<?> definer = new OneClassLoader().define(ClassFiles.read(Definer.class));
    instrumentation.redefineModule(
        File.class.getModule(),
        Set.of(),
        Map.of(),
        Map.of("java.io", Set.of(definer.getModule())),
        Set.of(),
        Map.of());
    return (Function<byte[], Class<?>>) definer.getConstructor().newInstance();
  }

  private static final class OneClassLoader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }
}
