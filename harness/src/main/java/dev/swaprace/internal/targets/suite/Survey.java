package dev.swaprace.internal.targets.suite;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.text.Text;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Learn which test reaches which site of production code, from one run of a suite as it is. */
public final class Survey {
  private static final Pattern LOADED =
      Pattern.compile(
          "/(proc|sys|usr|lib|lib64)/.*|/dev/(?!shm/).*|.*/(site-packages|node_modules|__pycache__|glibc-hwcaps)(/.*)?|.*\\.(pyc?|so[.\\d]*|[cm]?[jt]s|class|jar)|.*/(package\\.json|pyvenv\\.cfg|python\\d+\\.zip)|/etc/ld\\.so\\..*");

  private final ProjectCode code;
  private final Map<String, TestProcess> processes = new HashMap<>();
  private final Map<String, TestCase> tests = new LinkedHashMap<>();
  private final Map<String, TestLog> logs = new HashMap<>();
  private final Map<String, Site> sites = new TreeMap<>();
  private final Map<String, String> elsewhere = new HashMap<>();
  private final Set<String> lines = new HashSet<>();
  private final Set<String> withStrayCalls = new TreeSet<>();

  public Survey(ProjectCode code) {
    this.code = code;
  }

  /** Name a site in a way that holds in every run of one build. */
  public static String key(Site site) {
    return Text.digest(
        12,
        site.operation(),
        site.own().stream()
            .map(frame -> frame.stableMethod() + frame.label())
            .collect(joining(" ")));
  }

  /** Follow one process that runs tests. */
  public final class Reader {
    private TestLog between = new TestLog();
    private @Nullable TestLog latest;

    /** Learn that a test starts, and give the one object that stands for it. */
    public TestCase started(String id, String name, String file, TestProcess process) {
      TestProcess known = processes.computeIfAbsent(process.identity(), unused -> process);
      TestCase test =
          tests.computeIfAbsent(
              process.identity() + id, unused -> new TestCase(id, name, file, known));
      end();
      latest = log(test);
      latest.adopt(between);
      between = new TestLog();
      return test;
    }

    public void ended(TestCase test, TestCase.Outcome outcome, long millis) {
      log(test).outcomes.add(outcome);
      log(test).millis += millis;
    }

    public void saw(@Nullable TestCase test, Sighting call) {
      Maker maker = code.makerOf(call.site(), test == null ? "" : test.file());
      if (call.temporary() >= 0) {
        maker = (test == null ? between : log(test)).saw(call, maker);
        if (test != null && maker.party() == Maker.Party.STRAY) {
          withStrayCalls.add(test.name());
        }
      }
      enter(call, maker);
    }

    /** Learn that no more comes of the latest test. */
    public void end() {
      if (latest != null) {
        latest.adopt(between);
      }
    }
  }

  private void enter(Sighting call, Maker maker) {
    call.site().frames().forEach(frame -> lines.add(frame.className() + ":" + frame.line()));
    String path = call.paths().get(call.paths().size() - 1);
    boolean loads =
        call.temporary() < 0
            && !call.request().destructive()
            && (LOADED.matcher(path).matches()
                || call.site().frames().stream()
                    .anyMatch(frame -> frame.file().contains("importlib")));
    if (maker.party() == Maker.Party.PRODUCTION && !loads) {
      sites.putIfAbsent(key(maker.site()), maker.site());
      if (call.temporary() < 0) {
        elsewhere.putIfAbsent(key(maker.site()), path);
      }
    }
  }

  public ProjectCode code() {
    return code;
  }

  public List<TestCase> tests() {
    return List.copyOf(tests.values());
  }

  public TestLog log(TestCase test) {
    return logs.computeIfAbsent(test.process().identity() + test.id(), unused -> new TestLog());
  }

  /** Map each site of production code by its {@link #key}. */
  public Map<String, Site> sites() {
    return Collections.unmodifiableMap(sites);
  }

  /** Give a path outside the tests' temp directories that a site worked on, if there was one. */
  public Optional<String> elsewhere(String site) {
    return Optional.ofNullable(elsewhere.get(site));
  }

  /** Name the tests in whose temp directory a call was made that is nobody's. */
  public List<String> withStrayCalls() {
    return List.copyOf(withStrayCalls);
  }

  /** Say whether a line of a Java class was on the stack of any call. */
  public boolean reached(String className, int line) {
    return lines.contains(className + ":" + line);
  }
}
