package dev.swaprace.internal.intercept.jvm;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Put the hooks into the JDK's classes and into those that JNR generates. It uses Byte Buddy's ASM
 * directly, which installs about ten times as fast as an {@code AgentBuilder}.
 */
final class HookTransformer implements ClassFileTransformer {
  static final String JNR_MARK = "$jnr$ffi$";

  private final Set<String> owners = new LinkedHashSet<>(Hooks.FILE_CLASSES);
  private final Set<String> hooked = ConcurrentHashMap.newKeySet();
  private final Collection<String> problems;

  HookTransformer(Collection<String> problems) {
    this.problems = problems;
    owners.add(Hooks.DISPATCHER);
    owners.add(HookedMethod.UNIX_EXCEPTION);
    owners.add(OwnerReading.ATTRIBUTES);
    owners.addAll(RightsChanges.VIEWS);
    for (Hooks.Single single : Hooks.SINGLES) {
      owners.add(single.owner());
    }
  }

  Set<String> owners() {
    return owners;
  }

  boolean hooked(String hook) {
    return hooked.contains(hook);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (name == null || !(loader == null ? owners.contains(name) : name.contains(JNR_MARK))) {
      return null;
    }
    try {
      return Rewriting.of(bytes, writer -> new Hooking(writer, loader == null ? name : Hooks.JNR));
    } catch (RuntimeException | LinkageError e) {
      problems.add(name + " could not be rewritten (" + e + ")");
      return null;
    }
  }

  private final class Hooking extends ClassVisitor {
    private final String owner;

    Hooking(ClassVisitor writer, String owner) {
      super(Opcodes.ASM9, writer);
      this.owner = owner;
    }

    @Override
    public MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        @Nullable String generic,
        String @Nullable [] exceptions) {
      MethodVisitor next = super.visitMethod(access, name, descriptor, generic, exceptions);
      if (Hooks.FILE_CLASSES.contains(owner)) {
        next = FileRelay.redirect(next);
      }
      if (owner.equals(HookedMethod.UNIX_EXCEPTION)) {
        return new ErrorWording(next);
      }
      if (owner.equals(OwnerReading.ATTRIBUTES)) {
        return new OwnerReading(next, () -> hooked.add(owner));
      }
      if (RightsChanges.VIEWS.contains(owner)) {
        return new RightsChanges(next);
      }
      String hook = owner + "." + name;
      if (!wanted(hook, name, descriptor)) {
        return next;
      }
      if ((access & Opcodes.ACC_NATIVE) != 0) {
        // JNR makes such stubs for methods with primitive arguments only; the root's watch notices
        // their use.
        if (!owner.equals(Hooks.JNR)) {
          problems.add(hook + " is native");
        }
        return next;
      }
      hooked.add(hook);
      return new HookedMethod(next, hook, access, descriptor, exceptions);
    }

    private boolean wanted(String hook, String name, String descriptor) {
      if (owner.equals(Hooks.JNR)) {
        return hook.equals(Hooks.SYSCALL)
            || FilledStat.isFilledBy(name)
            || Hooks.signature(hook) != null
            || Hooks.eventOf(hook) != null;
      }
      if (owner.equals(Hooks.DISPATCHER)) {
        boolean takesPath =
            (descriptor.contains("/UnixPath;") || descriptor.startsWith("(I[B"))
                && !Hooks.HARMLESS.contains(name);
        if (takesPath && Hooks.signature(hook) == null) {
          problems.add(hook + " is unknown");
        }
        return takesPath;
      }
      for (Hooks.Single single : Hooks.SINGLES) {
        if (single.hook().equals(hook) && descriptor.startsWith(single.descriptor())) {
          return true;
        }
      }
      return false;
    }
  }
}
