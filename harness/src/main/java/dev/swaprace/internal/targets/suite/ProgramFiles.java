package dev.swaprace.internal.targets.suite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.Spelling;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.model.Operation;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tell the system's files, and a program's own code and resources, from files that stand for a
 * user's. To read the former needs no racing.
 */
final class ProgramFiles {
  private static final Pattern NO_FILES =
      Pattern.compile("(?s)/(proc|sys|dev(?!/shm/))(/.*)?|.*/__pycache__(/.*)?");

  private static final Pattern SYSTEM =
      Pattern.compile("(?s)/(usr|lib\\w*|etc|s?bin|opt|var(?!/tmp/)|run|nix|snap|boot)(/.*)?");

  /** What installers and builds lay down, wherever that is. */
  private static final Pattern INSTALLED =
      Pattern.compile(
          "/((site|dist)-packages|node_modules|lib/python[\\d.]+t?|glibc-hwcaps|[^/]*\\.(dist|egg)-info"
              + "|\\.(m2|gradle|sdkman|jdks|pyenv|nvm|volta|asdf|rustup|cargo)"
              + "|target/classes|build/(classes/\\w+|resources)/main|out/production)(/|$)"
              + "|(/pyvenv\\.cfg|/python\\d+\\.zip|\\.so[.\\d]*)$");

  /** Code, unless a test hands it over as data. */
  private static final Pattern CODE =
      Pattern.compile("(?s).*(\\.(pyc?|[cm]?[jt]s|node|sh|class|jar)|/package\\.json)");

  /** A program keeps its settings and its state under its name, as in .curlrc or .config/git. */
  private static final Pattern SETTINGS =
      Pattern.compile("/\\.(?:config/)?([^/]+?)(?:rc|config|ignore|attributes|modules)?(?=/|$)");

  private static final Pattern AMONG_TESTS =
      Pattern.compile("(^|/)(tests?|__tests__|specs?|test-?(classes|data)|(__)?fixtures(__)?)/");

  /** The parts of standard libraries that read code, to run it or to show it. */
  private static final Pattern LOADER =
      Pattern.compile(
          "importlib|(^|/)(linecache|inspect|runpy|pkgutil|zipimport)\\.py|internal/modules/");

  private static final Pattern OWN_PLACE =
      Pattern.compile(
          "__file__|__dirname|import\\.meta\\.(url|dirname)|BASH_SOURCE|dirname[ \"-]+\\$0");

  /** The first name of a path in quotes, or after a variable. */
  private static final Pattern FIRST_NAME =
      Pattern.compile("(?:[\"'`](?:\\.?/)?|(?:[})]|\\$\\w+)/)([\\w.@+-]+)(?=[/\"'`])");

  private static final long MAX_SOURCE_BYTES = 4 << 20;

  private final String here;
  private final Map<String, Set<String>> spelled = new Recent<>();
  private final Map<String, Boolean> installed = Collections.synchronizedMap(new Recent<>());

  /** Production code does not look for a link at its own resources, though a runner may. */
  private final Map<String, Boolean> distrusted = new Recent<>();

  /** Take the project's directory. */
  ProgramFiles(String here) {
    this.here = here;
  }

  /** Say whether no call on a path is of interest, not even one that changes it. */
  static boolean isNoFile(String path) {
    return NO_FILES.matcher(path).matches();
  }

  /** Decide by the path alone, which spares the reading of most stacks. */
  boolean isInstalled(String path) {
    return installed.computeIfAbsent(path, this::matchesInstalled);
  }

  private boolean matchesInstalled(String path) {
    return isNoFile(path)
        || (Paths.within(path, here)
            ? INSTALLED.matcher("/" + Paths.below(path, here)).find()
            : SYSTEM.matcher(path).matches() || INSTALLED.matcher(path).find());
  }

  /** Decide for a path that a call only reads or looks at. */
  boolean holds(String path, Request request, Maker maker) {
    List<Frame> frames = maker.site().frames();
    if (isInstalled(path)
        || request.operation() == Operation.EXEC
        || frames.stream()
            .takeWhile(Frame::isStandard)
            .anyMatch(frame -> LOADER.matcher(ProjectCode.path(frame)).find())) {
      return true;
    }
    if (CODE.matcher(path).matches()) {
      return maker.party() != Maker.Party.PRODUCTION
          || !Paths.within(path, here)
          || !AMONG_TESTS.matcher(Paths.below(path, here)).find();
    }
    Site site = maker.site();
    if (site.isInStartedProgram()) {
      if (isNamedAfter(requireNonNull(site.command()).program(), path)) {
        return Paths.upFrom(path).noneMatch(distrusted::containsKey);
      }
    } else if (maker.party() == Maker.Party.PRODUCTION
        && request.looksForLink()
        && request.operation() != Operation.REALPATH
        && frames.stream().noneMatch(ProgramFiles::resolves)) {
      distrusted.put(path, true);
    }
    return !distrusted.containsKey(path)
        && frames.stream().anyMatch(frame -> isBeside(frame, path, request));
  }

  private static boolean isNamedAfter(String program, String path) {
    return SETTINGS.matcher(path).results().anyMatch(name -> name.group(1).equals(program));
  }

  private static boolean resolves(Frame frame) {
    return frame.isStandard() && frame.method().contains("realpath");
  }

  /** A package keeps its resources with its code. The top of a project holds all sorts. */
  private boolean isBeside(Frame frame, String path, Request request) {
    String source = ProjectCode.path(frame);
    String directory = Paths.parent(source);
    if (frame.owner() != null || !directory.startsWith("/") || !Paths.within(path, directory)) {
      return false;
    }
    String name = Paths.below(path, directory);
    return !AMONG_TESTS.matcher(name).find()
        && (!Paths.within(here, directory)
            || (directory.equals(here)
                && request.paths().get(0).spelling() == Spelling.ABSOLUTE
                && Paths.split(name).stream().limit(1).anyMatch(namesBeside(source)::contains)));
  }

  /** List the names that a source file spells, if it asks where it lies itself. */
  private Set<String> namesBeside(String source) {
    return spelled.computeIfAbsent(
        source,
        unused -> {
          String code = requireNonNullElse(Fs.smallFile(source, MAX_SOURCE_BYTES), "");
          return OWN_PLACE.matcher(code).find()
              ? FIRST_NAME.matcher(code).results().map(name -> name.group(1)).collect(toSet())
              : Set.of();
        });
  }
}
