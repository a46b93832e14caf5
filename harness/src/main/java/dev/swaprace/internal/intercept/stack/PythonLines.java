package dev.swaprace.internal.intercept.stack;

import java.nio.ByteBuffer;

/** Decode the three forms that CPython's tables of lines have had. */
final class PythonLines {
  /** Hold a line, and a number that grows from one of its calls to the next. */
  record Place(int line, int position) {}

  private static final int NO_LINE = -128;
  private static final int COLUMNS_IN_LINE = 10_000;

  private PythonLines() {}

  static Place find(int minor, ByteBuffer table, int firstLine, int instruction) {
    if (minor >= 11) {
      return inLocations(table, firstLine, instruction);
    }
    int line = firstLine;
    for (int address = 0; table.hasRemaining(); ) {
      address += table.get() & 0xFF;
      int step = table.get();
      if (minor == 9 && address > instruction) {
        break;
      }
      line += minor == 10 && step == NO_LINE ? 0 : step;
      if (minor == 10 && address > 2 * instruction) {
        break;
      }
    }
    return new Place(line, instruction);
  }

  /**
   * A call is placed by where it ends, since the interpreter can make one call from either of two
   * instructions.
   */
  private static Place inLocations(ByteBuffer table, int firstLine, int instruction) {
    int line = firstLine;
    int end = 0;
    for (int address = 0; address <= instruction && table.hasRemaining(); ) {
      int first = table.get();
      int form = first >> 3 & 15;
      address += (first & 7) + 1;
      if (form < 10) {
        int columns = table.get();
        end = 8 * form + (columns >> 4 & 7) + (columns & 15);
      } else if (form < 13) {
        line += form - 10;
        table.get();
        end = table.get();
      } else if (form < 15) {
        int step = number(table);
        line += (step & 1) == 0 ? step >> 1 : -(step >> 1);
        if (form == 14) {
          end = COLUMNS_IN_LINE * number(table);
          number(table);
          end += number(table) - 1;
        }
      }
    }
    return new Place(line, end);
  }

  private static int number(ByteBuffer table) {
    int part = table.get();
    return (part & 63) | ((part & 64) == 0 ? 0 : number(table) << 6);
  }
}
