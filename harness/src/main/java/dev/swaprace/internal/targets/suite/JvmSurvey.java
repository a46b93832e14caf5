package dev.swaprace.internal.targets.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestProcess;
import dev.swaprace.internal.targets.worker.Wire;
import dev.swaprace.model.Kind;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keep on disk what the agent sees of a JVM's tests, and feed a survey with it. */
public final class JvmSurvey {
  private static final int PROCESS = 'P';
  private static final int START = 'T';
  private static final int END = 'E';
  private static final int STACK = 'S';
  private static final int CALL = 'C';
  private static final int AT_EXIT = 'X';
  private static final int CHILD = 'F';
  private static final int BUILD_FAILED = 'B';
  private static final int PROBLEM = '!';

  /** The tests' heap may be small. */
  private static final int MAX_STACKS = 256;

  /**
   * A stress test may make millions of calls. Once its threads have taken turns so often, no rerun
   * would cut the same episodes, and a call that repeats so many others tells nothing new.
   */
  private static final int MAX_ALIKE = 2000;

  private final DataOutputStream out;
  private final Map<List<Object>, Integer> alike = new Recent<>(MAX_STACKS);
  private final Map<List<Frame>, Integer> stacks = new Recent<>(MAX_STACKS);
  private final Map<String, Integer> switches = new Recent<>(MAX_STACKS);
  private long latestThread;
  private int written;

  public JvmSurvey(OutputStream file) {
    out = new DataOutputStream(new BufferedOutputStream(file));
  }

  public void process(TestProcess process) throws IOException {
    out.write(PROCESS);
    Wire.writeText(out, Json.write(process));
  }

  public void started(String id, String name) throws IOException {
    out.write(START);
    Wire.writeTexts(out, List.of(id, name));
  }

  public void ended(String id, TestCase.Outcome outcome, long millis) throws IOException {
    out.write(END);
    Wire.writeTexts(out, List.of(id, outcome.name(), Long.toString(millis)));
    flush();
  }

  /** Write a call, with the id of its test or nothing. */
  public void saw(String id, Sighting call) throws IOException {
    write(CALL, id, call);
  }

  /** Write a deletion that is put off until the JVM ends. */
  public void sawAtExit(Sighting call) throws IOException {
    write(AT_EXIT, "", call);
  }

  /** Write that a test starts a process. */
  public void startsProcess(String id) throws IOException {
    out.write(CHILD);
    Wire.writeText(out, id);
  }

  private void write(int kind, String id, Sighting call) throws IOException {
    Integer stack = stacks.get(call.site().frames());
    if (stack == null) {
      stack = written++;
      stacks.put(call.site().frames(), stack);
      out.write(STACK);
      Wire.writeFrames(out, call.site().frames());
    }
    if (!id.isEmpty()
        && isEndless(id, List.of(id, stack, call.request().operation(), call.kinds()))) {
      return;
    }
    out.write(kind);
    Wire.writeText(out, id);
    Wire.writeRequest(out, call.request());
    Wire.writeTexts(out, call.paths());
    Wire.writeTexts(out, call.kinds().stream().map(Kind::name).toList());
    out.writeInt(call.temporary());
    out.writeInt(stack);
  }

  private boolean isEndless(String test, List<Object> call) {
    long thread = Thread.currentThread().getId();
    int turns = switches.merge(test, thread == latestThread ? 0 : 1, Integer::sum);
    latestThread = thread;
    return turns > MAX_ALIKE && alike.merge(call, 1, Integer::sum) > MAX_ALIKE;
  }

  /** Write that Maven counts its tests as failed. */
  public void buildFailed() throws IOException {
    out.write(BUILD_FAILED);
    flush();
  }

  /** Write why calls may have gone unseen. */
  public void problem(String reason) throws IOException {
    out.write(PROBLEM);
    Wire.writeText(out, reason);
    flush();
  }

  public void flush() throws IOException {
    out.flush();
  }

  /** Read every file in a directory, and list the reasons why the survey is not whole. */
  public static List<String> read(String directory, Survey survey) {
    Set<String> problems = new LinkedHashSet<>();
    for (String name : Fs.names(directory)) {
      Survey.Reader reader = survey.new Reader();
      try (DataInputStream in =
          new DataInputStream(
              new BufferedInputStream(new FileInputStream(Paths.join(directory, name))))) {
        read(in, survey, reader, problems);
      } catch (EOFException killed) {
        // A test that did not end has no outcome, and so counts as failed.
      } catch (IOException e) {
        problems.add(
            "What a test JVM recorded cannot be read (" + Text.summary(e) + "). Run it again.");
      }
      reader.end();
    }
    return List.copyOf(problems);
  }

  private static void read(
      DataInputStream in, Survey survey, Survey.Reader reader, Set<String> problems)
      throws IOException {
    List<List<Frame>> stacks = new ArrayList<>();
    Map<String, TestCase> tests = new HashMap<>();
    TestProcess process = null;
    for (int kind; (kind = in.read()) >= 0; ) {
      switch (kind) {
        case PROCESS -> process = Json.read(TestProcess.class, Wire.readText(in));
        case START -> {
          List<String> test = Wire.readTexts(in);
          tests.put(
              test.get(0), reader.started(test.get(0), test.get(1), "", requireNonNull(process)));
        }
        case END -> {
          List<String> end = Wire.readTexts(in);
          reader.ended(
              requireNonNull(tests.get(end.get(0))),
              TestCase.Outcome.valueOf(end.get(1)),
              Long.parseLong(end.get(2)));
        }
        case STACK -> stacks.add(Wire.readFrames(in));
        case CHILD ->
            Optional.ofNullable(tests.get(Wire.readText(in)))
                .ifPresent(test -> survey.log(test).startsProcess = true);
        case CALL, AT_EXIT -> {
          TestCase test = tests.get(Wire.readText(in));
          Request request = Wire.readRequest(in);
          Sighting call =
              new Sighting(
                  request,
                  Wire.readTexts(in),
                  Wire.readTexts(in).stream().map(Kind::valueOf).toList(),
                  in.readInt(),
                  Site.of(request, stacks.get(in.readInt())));
          if (kind == CALL) {
            reader.saw(test, call);
          } else {
            reader.sawAtExit(call);
          }
        }
        case BUILD_FAILED ->
            survey.failedAsAWhole(
                "Maven reports a failure of tests or of their JVM with no attack, so some may not"
                    + " have run. Make the build pass.");
        default -> problems.add(Wire.readText(in));
      }
    }
  }
}
