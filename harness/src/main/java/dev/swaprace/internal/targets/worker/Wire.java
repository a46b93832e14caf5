package dev.swaprace.internal.targets.worker;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.model.Operation;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Write and read the messages between a search and its worker. Each starts with one of these bytes.
 */
public final class Wire {
  static final int READY = 'R';
  static final int REFUSED = 'U';
  static final int UNSUPPORTED = 'S';
  static final int GO = 'G';
  static final int CALL = 'C';
  static final int RESULT = 'A';
  static final int OWNER = 'O';
  static final int START = 'P';
  static final int EVENT = 'E';
  static final int OVERDUE = 'T';
  static final int STILL = 'W';
  static final int DONE = 'D';

  /** Stands in the place of a method's name, for a worker that runs existing tests. */
  public static final String TESTS = "<tests>";

  private Wire() {}

  public static void writeText(DataOutput out, String text) throws IOException {
    byte[] bytes = Bytes.encode(text);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  public static String readText(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return Bytes.decode(bytes);
  }

  public static void writeTexts(DataOutput out, List<String> texts) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      writeText(out, text);
    }
  }

  public static List<String> readTexts(DataInput in) throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(readText(in));
    }
    return texts;
  }

  public static void writeRequest(DataOutput out, Request request) throws IOException {
    writeText(out, request.operation().name());
    writeTexts(out, request.flags().stream().map(Flag::name).toList());
    out.writeInt(request.paths().size());
    for (PathArgument path : request.paths()) {
      out.writeInt(path.directory());
      writeText(out, path.path());
    }
    out.writeInt(request.mode());
    out.writeInt(request.bits());
  }

  public static Request readRequest(DataInput in) throws IOException {
    Operation operation = Operation.valueOf(readText(in));
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    for (String flag : readTexts(in)) {
      flags.add(Flag.valueOf(flag));
    }
    List<PathArgument> paths = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      paths.add(new PathArgument(in.readInt(), readText(in)));
    }
    return new Request(operation, flags, paths, in.readInt(), in.readInt());
  }

  public static void writeFrames(DataOutput out, List<Frame> frames) throws IOException {
    out.writeInt(frames.size());
    for (Frame frame : frames) {
      writeText(out, frame.className());
      writeText(out, frame.method());
      writeText(out, frame.file());
      out.writeInt(frame.line());
      out.writeInt(requireNonNull(frame.position()));
      writeText(out, Objects.toString(frame.owner(), ""));
    }
  }

  public static List<Frame> readFrames(DataInput in) throws IOException {
    List<Frame> frames = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      Frame frame =
          new Frame(readText(in), readText(in), readText(in), in.readInt()).at(in.readInt());
      String owner = readText(in);
      frames.add(owner.isEmpty() ? frame : frame.ownedBy(Frame.Owner.valueOf(owner)));
    }
    return frames;
  }
}
