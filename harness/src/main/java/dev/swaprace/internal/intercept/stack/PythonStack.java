package dev.swaprace.internal.intercept.stack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.StackBuilder;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.linux.ProcessMemory;
import dev.swaprace.internal.system.text.Recent;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Read CPython's frames from its memory, which needs nothing of the program and works under any
 * flags.
 */
final class PythonStack implements StackReader {
  /**
   * Hold the offsets of one minor version, from its headers.
   *
   * @param interpreter that of {@code interpreters.main} in {@code _PyRuntime}
   * @param cFrame that of the frame in the {@code _PyCFrame} that a thread points to, or -1 where
   *     it points to the frame
   * @param owner 0 where every frame is Python's own
   * @param bytecode where a code object's instructions start, or 0 where a frame counts them
   */
  private record Offsets(
      int interpreter,
      int threads,
      int threadId,
      int frame,
      int cFrame,
      int previous,
      int code,
      int instruction,
      int owner,
      int bytecode,
      int firstLine,
      int fileName,
      int lineTable) {}

  /** Name an instruction. A code object's address alone may be used again for another. */
  private record Spot(
      long code, long file, long name, long table, int firstLine, int instruction) {}

  /** Say where a frame lies, and where it stands in its code. */
  private record Stand(long frame, long code, int instruction) {}

  /** Hold the address of a thread's state, the id in it, and the state that was newest then. */
  private record State(long address, long id, long newest) {}

  private static final Map<Integer, Offsets> VERSIONS =
      Map.of(
          9, new Offsets(40, 8, 176, 24, -1, 24, 32, 104, 0, 0, 40, 104, 120),
          10, new Offsets(40, 8, 176, 24, -1, 24, 32, 96, 0, 0, 40, 104, 120),
          11, new Offsets(48, 16, 152, 56, 8, 48, 32, 56, 69, 184, 72, 112, 136),
          12, new Offsets(48, 72, 136, 56, 0, 8, 0, 56, 70, 192, 68, 112, 136),
          13, new Offsets(640, 7344, 152, 72, -1, 8, 0, 56, 70, 200, 68, 112, 136),
          14, new Offsets(816, 7344, 152, 72, -1, 8, 0, 56, 74, 208, 68, 112, 136),
          15, new Offsets(944, 7336, 176, 72, -1, 8, 0, 56, 74, 208, 68, 112, 136));
  private static final int FIRST_OWNER_IN_C = 3;
  private static final int MAX_THREADS = 10_000;
  private static final Pattern STANDARD =
      Pattern.compile("^<frozen |/lib(64)?/python3[.\\d]*t?(\\.zip)?/");

  private final Image image;
  private final ProcessMemory memory;
  private final Image.Module python;
  private final int minor;
  private final Offsets offsets;
  private final Map<String, String> paths = new HashMap<>();
  private final Map<Spot, Frame> frames = new Recent<>();

  /**
   * Most of a test's stack is its runner's. The code of a library's named function lives on, unlike
   * that of a module's body, so it need not be read again.
   */
  private final Map<Stand, Frame> ofLibraries = new Recent<>();

  private final Map<Integer, State> states = new Recent<>();

  private PythonStack(Image image, Image.Module python, int minor, Offsets offsets) {
    this.image = image;
    this.python = python;
    this.minor = minor;
    this.offsets = offsets;
    memory = image.memory;
  }

  static @Nullable StackReader of(Image image) {
    Image.Module python = Optional.ofNullable(image.library("libpython3.")).orElseGet(image::main);
    if (python == null
        || python.exported("_PyRuntime") == 0
        || python.exported("PyCode_NewWithPosOnlyArgs") + python.exported("Py_Version") == 0) {
      return null;
    }
    // Before 3.11 only the functions tell the version, and 3.8 is laid out as 3.9 is.
    long version = python.exported("Py_Version");
    int minor =
        version != 0
            ? image.memory.byteAt(version + 2)
            : python.exported("PyIter_Send") != 0 ? 10 : 9;
    Offsets offsets = VERSIONS.get(minor);
    return offsets == null ? null : new PythonStack(image, python, minor, offsets);
  }

  @Override
  public void read(StoppedThread thread, StackBuilder stack) {
    long frame = memory.word(stateOf(thread) + offsets.frame());
    frame = offsets.cFrame() < 0 ? frame : memory.word(frame + offsets.cFrame());
    long codeType = python.exported("PyCode_Type");
    for (; frame != 0 && stack.wantsMore(); frame = memory.word(frame + offsets.previous())) {
      long code = memory.word(frame + offsets.code()) & -8;
      if (code == 0
          || (offsets.owner() != 0 && memory.byteAt(frame + offsets.owner()) >= FIRST_OWNER_IN_C)) {
        continue;
      }
      Stand stand = new Stand(frame, code, instructionOf(frame, code));
      Frame known = ofLibraries.get(stand);
      if (known != null) {
        stack.add(known, code);
      } else if (memory.word(code + 8) == codeType && !isShim(code)) {
        Frame read = frameAt(code, stand.instruction());
        if (read.owner() != null && !read.method().startsWith("<")) {
          ofLibraries.put(stand, read);
        }
        stack.add(read, code);
      }
    }
  }

  private int instructionOf(long frame, long code) {
    return offsets.bytecode() == 0
        ? memory.intAt(frame + offsets.instruction())
        : (int) (memory.word(frame + offsets.instruction()) - code - offsets.bytecode()) / 2;
  }

  /**
   * From 3.13, a line that has often made an object puts a frame of no source below its
   * constructor. That has {@code __init__} for both its file and its name.
   */
  private boolean isShim(long code) {
    return minor >= 13
        && memory.word(code + offsets.fileName()) == memory.word(code + offsets.fileName() + 8);
  }

  /**
   * A thread's id is an address just above its stack, but for the first thread's, which is listed
   * last. This also holds for a child between vfork and exec.
   */
  private long stateOf(StoppedThread thread) {
    long state =
        memory.word(
            memory.word(python.exported("_PyRuntime") + offsets.interpreter()) + offsets.threads());
    if (memory.word(state + 8) == 0) {
      return state;
    }
    State known = states.get(thread.id());
    if (known != null && known.newest() == state && isListed(known)) {
      return known.address();
    }
    long found = findState(thread, state);
    states.put(thread.id(), new State(found, memory.word(found + offsets.threadId()), state));
    return found;
  }

  /** A thread of native code gets a new state each time that it calls Python. */
  private boolean isListed(State state) {
    try {
      long before = memory.word(state.address());
      return memory.word(state.address() + offsets.threadId()) == state.id()
          && (before == 0 ? state.newest() : memory.word(before + 8)) == state.address();
    } catch (ProcessMemory.Unreadable freed) {
      return false;
    }
  }

  private long findState(StoppedThread thread, long first) {
    long state = first;
    NavigableMap<Long, Long> byId = new TreeMap<>();
    long last = state;
    for (int count = 0;
        state != 0 && count < MAX_THREADS;
        count++, state = memory.word(state + 8)) {
      byId.put(memory.word(state + offsets.threadId()), state);
      last = state;
    }
    Map.Entry<Long, Long> above = byId.ceilingEntry(Registers.of(thread).stackPointer());
    return above == null ? last : above.getValue();
  }

  private Frame frameAt(long code, int instruction) {
    return frames.computeIfAbsent(
        new Spot(
            code,
            memory.word(code + offsets.fileName()),
            memory.word(code + offsets.fileName() + 8),
            memory.word(code + offsets.lineTable()),
            memory.intAt(code + offsets.firstLine()),
            instruction),
        this::describe);
  }

  private Frame describe(Spot spot) {
    PythonLines.Place place =
        PythonLines.find(
            minor,
            ByteBuffer.wrap(memory.bytes(spot.table() + 32, memory.word(spot.table() + 16))),
            spot.firstLine(),
            spot.instruction());
    String file = paths.computeIfAbsent(text(spot.file()), image::absolute);
    return Frame.in(Language.PYTHON, file, text(spot.name()), place.line(), place.position())
        .ownedBy(
            file.contains("/site-packages/") || file.contains("/dist-packages/")
                ? Frame.Owner.LIBRARY
                : STANDARD.matcher(file).find() ? Frame.Owner.STANDARD : null);
  }

  private String text(long string) {
    int state = memory.byteAt(string + 32);
    int width = state >> 2 & 7;
    boolean ascii = (state & 0x40) != 0;
    long start = string + (minor < 12 ? (ascii ? 48 : 72) : (ascii ? 40 : 56));
    return new String(
        memory.bytes(start, width * memory.word(string + 16)),
        width == 1 ? ISO_8859_1 : Charset.forName(width == 2 ? "UTF-16LE" : "UTF-32LE"));
  }
}
