package dev.swaprace.internal.targets.suite;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestProcess;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Learn which test reaches which site of production code, from one run of a suite as it is. */
public final class Survey {
  /** Say why a site is in no episode. */
  public enum Apart {
    /** No test that can be run again was under way. */
    NO_TEST,
    /** It asks the JVM to delete a file as it ends. */
    AT_EXIT,
    /** It does so for a temp file of its own, whose path nobody else can redirect. */
    AT_EXIT_PROTECTED
  }

  /** Hold processes that may reach some sites by themselves, the smallest first. */
  public record Offer(List<TestCase> processes, Set<String> sites) {}

  private record Line(String className, int number) {}

  private final ProjectCode code;
  private final List<Offer> offers = new ArrayList<>();
  private final Map<String, TestProcess> processes = new HashMap<>();
  private final Map<String, TestCase> tests = new LinkedHashMap<>();
  private final IdentityHashMap<TestCase, TestLog> logs = new IdentityHashMap<>();
  private final Map<String, Site> sites = new TreeMap<>();
  private final Map<String, Apart> apart = new HashMap<>();
  private final Set<String> needRacing = new HashSet<>();
  private final Set<Line> lines = new HashSet<>();
  private final Map<Site, String> keys = new Recent<>();
  private final Set<String> withStrayCalls = new TreeSet<>();
  private final Set<String> withAsynchronousCalls = new TreeSet<>();
  private @Nullable String failure;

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
    private final UserFiles files = new UserFiles(code);
    private TestLog between = new TestLog();
    private @Nullable TestLog latest;

    /** A test of each source file, and the episodes of files whose tests are yet to come. */
    private final Map<String, TestLog> bySource = new HashMap<>();

    private final Map<Episode, TestLog.Visit> waiting = new LinkedHashMap<>();

    /** Learn that a test starts, and give the one object that stands for it. */
    public TestCase started(String id, String name, String file, TestProcess process) {
      code.learn(process.classPath());
      TestProcess known = processes.computeIfAbsent(process.identity(), unused -> process);
      TestCase test =
          tests.computeIfAbsent(
              process.identity() + id, unused -> new TestCase(id, name, file, known));
      end();
      latest = log(test);
      between.visits.forEach(latest::adopt);
      between = new TestLog();
      bySource.put(test.source(), latest);
      handOut();
      return test;
    }

    public void ended(TestCase test, TestCase.Outcome outcome, long millis) {
      log(test).outcomes.add(outcome);
      log(test).millis += millis;
    }

    /** Take a call, and give the key of its site if production code made it. */
    public Optional<String> saw(@Nullable TestCase test, Sighting call) {
      call.site().frames().forEach(frame -> lines.add(new Line(frame.className(), frame.line())));
      Maker byStack = code.makerOf(call.site(), test == null ? "" : test.file());
      String top = files.madeAround(call.paths().get(call.last()));
      UserFiles.Place place = files.placeOf(call, byStack);
      if (place == UserFiles.Place.NONE) {
        return Optional.empty();
      }
      Maker maker =
          (test == null ? between : log(test))
              .saw(call, byStack, place, top, Survey.this::keyOf, needRacing::add);
      if (maker.party() == Maker.Party.PRODUCTION) {
        return Optional.of(enter(maker.site(), place.isUsedBy(call.request())));
      }
      if (test != null && maker.party() == Maker.Party.STRAY && call.temporary() >= 0) {

        boolean isUsual =
            test.process().adapter().hidesAsynchronousCalls()
                && call.request().uses()
                && !code.excludes(test);
        (isUsual ? withAsynchronousCalls : withStrayCalls).add(test.name());
      }
      return Optional.empty();
    }

    /** Learn of a deletion that is put off until the JVM ends. */
    public void sawAtExit(Sighting call) {
      Maker maker = code.makerOf(call.site(), "");
      String path = call.paths().get(0);
      if (maker.party() == Maker.Party.PRODUCTION) {
        String key = enter(maker.site(), true);
        boolean isProtected = call.temporary() >= 0 && path.equals(files.madeAround(path));
        apart.merge(
            key,
            isProtected ? Apart.AT_EXIT_PROTECTED : Apart.AT_EXIT,
            BinaryOperator.minBy(Comparator.naturalOrder()));
      }
    }

    /** Learn that no more comes of the latest test. */
    public void end() {
      if (latest != null) {
        between.visits.forEach(latest::adopt);
      }
      waiting.putAll(between.visits);
      handOut();
    }

    /** A framework may run a class's set-up or clean-up long before or after its tests. */
    private void handOut() {
      waiting.forEach(
          (episode, visit) ->
              Optional.ofNullable(bySource.get(episode.source()))
                  .ifPresent(log -> log.adopt(episode, visit)));
      waiting.keySet().removeIf(episode -> bySource.containsKey(episode.source()));
    }
  }

  private String keyOf(Site site) {
    return keys.computeIfAbsent(site, Survey::key);
  }

  /** Take in a site, and give its key. */
  private String enter(Site site, boolean uses) {
    String key = keyOf(site);
    sites.putIfAbsent(key, site);
    if (uses) {
      needRacing.add(key);
    }
    return key;
  }

  /** Take the calls of a test that was run again, in the place of those that were seen before. */
  public void replace(TestCase test, List<Sighting> calls) {
    TestLog earlier = log(test);
    TestLog again = new TestLog();
    again.outcomes.addAll(earlier.outcomes);
    again.millis = earlier.millis;
    logs.put(test, again);
    Reader reader = new Reader();
    calls.forEach(call -> reader.saw(test, call));
    Set<String> reached = again.sites();
    earlier.visits.forEach(
        (episode, visit) -> {
          if (visit.adopted || !reached.containsAll(visit.ways.keySet())) {
            again.visits.putIfAbsent(episode, visit);
          }
        });
  }

  /** Learn of sites that no known runner's test has reached, and of processes that may. */
  void offer(List<TestCase> processes, Set<String> reached) {
    offers.add(new Offer(processes, reached));
  }

  public List<Offer> offers() {
    return List.copyOf(offers);
  }

  /** Take in a whole process as a test that has passed alone, with its calls. */
  public TestLog add(TestCase process, List<Sighting> calls, long millis) {
    Reader reader = new Reader();
    TestCase test = reader.started(process.id(), process.name(), process.file(), process.process());
    calls.forEach(call -> reader.saw(test, call));
    reader.ended(test, TestCase.Outcome.PASSED, millis);
    return log(test);
  }

  public ProjectCode code() {
    return code;
  }

  public List<TestCase> tests() {
    return List.copyOf(tests.values());
  }

  /** Learn that the command or its build says that the suite has failed, and take the remedy. */
  public void failedAsAWhole(String reason) {
    failure = reason;
  }

  /** Say why the suite does not pass with no attack. A test that failed says most. */
  public Optional<Note> whyFailing() {
    List<String> failing =
        tests.values().stream()
            .filter(
                test ->
                    !log(test).outcomes.contains(TestCase.Outcome.PASSED)
                        && !log(test).outcomes.equals(Set.of(TestCase.Outcome.SKIPPED)))
            .map(TestCase::name)
            .toList();
    return Optional.ofNullable(
            failing.isEmpty()
                ? failure
                : "The suite fails by itself, in "
                    + Text.count(failing.size(), "test")
                    + " such as "
                    + failing.get(0)
                    + ". The tests that pass were raced, but one that fails may stop short of some"
                    + " lines. Make it pass.")
        .map(
            reason ->
                reason
                    + " If it passes without Swaprace, see whether it expects TMPDIR to be /tmp.")
        .map(Note.Topic.TESTS_FAIL::note);
  }

  /** Take the object that {@link Reader#started} gave for the test. */
  public TestLog log(TestCase test) {
    return logs.computeIfAbsent(test, unused -> new TestLog());
  }

  /** Map each site of production code by its {@link #key}. */
  public Map<String, Site> sites() {
    return Collections.unmodifiableMap(sites);
  }

  /** Say whether a site opens or changes a user's file, or is the link check before such a call. */
  public boolean needsRacing(String site) {
    return needRacing.contains(site);
  }

  /** Say why a site is in no episode, if it is in none. */
  public Apart apart(String site) {
    return apart.getOrDefault(site, Apart.NO_TEST);
  }

  /** Name the line of production code that makes a site's call, so that no other has that name. */
  public String lineOf(Site site) {
    Frame frame =
        site.frames().stream().filter(each -> each.owner() == null).findFirst().orElseThrow();
    return code.sourceOf(frame) + ":" + frame.line();
  }

  /** Name the tests in whose temp directory a call was made that is nobody's. */
  public List<String> withStrayCalls() {
    return List.copyOf(withStrayCalls);
  }

  /** Name the tests in which a library's own thread opened or changed a file for Rust code. */
  public List<String> withAsynchronousCalls() {
    return List.copyOf(withAsynchronousCalls);
  }

  /** Say whether a line of a Java class was on the stack of any call. */
  public boolean reached(String className, int line) {
    return lines.contains(new Line(className, line));
  }
}
