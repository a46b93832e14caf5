package dev.swaprace.internal.suite;

import dev.swaprace.internal.intercept.jvm.TestCode;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.targets.suite.BuildOutput;
import dev.swaprace.internal.targets.suite.Survey;
import java.io.File;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Find the file calls in production bytecode that no test reached. */
final class UnreachedCalls {
  /** The methods that take a path to the system, as "class.method(descriptor". */
  private static final Pattern FILE_CALL =
      Pattern.compile(
          "java/nio/file/Files\\.(?!<)\\w+\\(.*|java/nio/file/Path\\.(toRealPath|register)\\(.*"
              + "|java/nio/file/SecureDirectoryStream\\.(new|delete|move)\\w*\\(.*|java/nio/channels/(Asynchronous)?FileChannel\\.open\\(.*"
              + "|java/io/File\\.(can(Read|Write|Execute)|create\\w+|delete|exists|getCanonical\\w+|isDirectory|isFile|lastModified|length|list(Files)?|mkdirs?|renameTo|set\\w+)\\(.*"
              + "|java/(io/(File(In|Out)putStream|FileReader|FileWriter|RandomAccessFile|PrintWriter|PrintStream)|util/(zip/ZipFile|jar/JarFile))\\.<init>\\(Ljava/(io/File|lang/String);.*"
              + "|java/util/Scanner\\.<init>\\(Ljava/(io/File|nio/file/Path);.*");

  private static final Pattern OUTPUT =
      Pattern.compile(".*/(target/classes|build/classes/\\w+/main)");
  private static final int MAX_DEPTH = 7;

  private final Survey survey;
  private final Predicate<Site> wanted;
  private final Set<String> scanned = new HashSet<>();
  private final Set<Suite.Unreached> found = new LinkedHashSet<>();
  private final Set<String> unreadable = new TreeSet<>();

  UnreachedCalls(Survey survey, Predicate<Site> wanted, boolean withLibraries) {
    this.survey = survey;
    this.wanted = wanted;
    Set<String> places = new TreeSet<>();
    survey.tests().stream()
        .map(test -> test.process().classPath())
        .distinct()
        .forEach(places::addAll);
    if (!places.isEmpty()) {
      // A module with no tests is on no test's class path.
      findOutput(new File(survey.code().here()), 0, places);
    }
    for (String place : places) {
      if (withLibraries || TestCode.isBuiltHere(place)) {
        scan(place);
      }
    }
  }

  List<Suite.Unreached> found() {
    return List.copyOf(found);
  }

  /** List the places that could not be looked through. */
  List<String> unreadable() {
    return List.copyOf(unreadable);
  }

  private static void findOutput(File directory, int depth, Set<String> places) {
    if (OUTPUT.matcher(directory.getPath()).matches()) {
      places.add(directory.getPath());
    } else if (depth < MAX_DEPTH) {
      for (File child : Objects.requireNonNullElse(directory.listFiles(), new File[0])) {
        if (!child.getName().matches("\\..*|src|node_modules|test-classes")
            && Fs.lstat(child.getPath()).isDirectory()) {
          findOutput(child, depth + 1, places);
        }
      }
    }
  }

  private void scan(String place) {
    try {
      BuildOutput.read(place, file -> counts(file, place), (file, bytes) -> read(bytes));
    } catch (IOException | RuntimeException e) {
      unreadable.add(place);
    }
  }

  private boolean counts(String file, String place) {
    String name = BuildOutput.className(file);
    boolean builtHere = TestCode.isBuiltHere(place);
    return file.endsWith(".class")
        && !TestCode.holds(name, place, builtHere)
        && (builtHere || survey.code().includes(name))
        && scanned.add(name);
  }

  private void read(byte[] bytes) {
    ClassReader reader = BuildOutput.reader(bytes);
    String type = reader.getClassName().replace('/', '.');
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          private String file = type;

          @Override
          public void visitSource(@Nullable String source, @Nullable String debug) {
            file = Objects.requireNonNullElse(source, file);
          }

          @Override
          public MethodVisitor visitMethod(
              int access,
              String name,
              String descriptor,
              @Nullable String generic,
              String @Nullable [] exceptions) {
            return new Calls(type, name, file);
          }
        },
        ClassReader.SKIP_FRAMES);
  }

  private final class Calls extends MethodVisitor {
    private final String type;
    private final String method;
    private final String file;
    private final Map<Frame, String> references = new LinkedHashMap<>();
    private int line;
    private boolean reachedAnywhere;

    Calls(String type, String method, String file) {
      super(Opcodes.ASM9);
      this.type = type;
      this.method = method;
      this.file = file;
    }

    @Override
    public void visitLineNumber(int number, Label start) {
      line = number;
      reachedAnywhere |= survey.reached(type, line);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean onInterface) {
      if (FILE_CALL.matcher(owner + "." + name + descriptor).matches()
          && !survey.reached(type, line)) {
        add(new Frame(type, method, file, line), call(owner, name));
      }
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      for (Object argument : arguments) {
        if (argument instanceof Handle target
            && FILE_CALL
                .matcher(target.getOwner() + "." + target.getName() + target.getDesc())
                .matches()) {
          references.put(
              new Frame(type, method, file, line), call(target.getOwner(), target.getName()));
        }
      }
    }

    /** A method reference has no frame, and is called from another line than its own. */
    @Override
    public void visitEnd() {
      if (!reachedAnywhere) {
        references.forEach(this::add);
      }
    }

    private String call(String owner, String name) {
      return name.equals("<init>") ? "new " + Paths.leaf(owner) : Paths.leaf(owner) + "." + name;
    }

    private void add(Frame frame, String call) {
      if (wanted.test(new Site(frame.label(), List.of(frame)))) {
        found.add(new Suite.Unreached(frame.label(), type + "." + method, call));
      }
    }
  }
}
