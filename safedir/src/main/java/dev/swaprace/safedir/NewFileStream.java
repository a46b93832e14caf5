package dev.swaprace.safedir;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.nio.channels.ClosedChannelException;
import java.nio.file.OpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Write to a file that has just been made, through the descriptor that made it. A channel of the
 * JDK's would have to open it a second time.
 */
final class NewFileStream extends OutputStream {
  private static final ReferenceQueue<NewFileStream> LOST = new ReferenceQueue<>();
  private static final Set<Hold> OPEN = ConcurrentHashMap.newKeySet();

  /** Outlive a stream that nobody closed, so that the next one to be made can close its file. */
  private static final class Hold extends PhantomReference<NewFileStream> {
    final Pin pin;

    Hold(NewFileStream stream, Descriptor file) {
      super(stream, LOST);
      pin = new Pin(file);
    }

    void release() {
      OPEN.remove(this);
      pin.close();
    }
  }

  private final Hold hold;

  /** Take over the descriptor. */
  NewFileStream(Descriptor file) {
    for (Reference<?> lost; (lost = LOST.poll()) != null; ) {
      ((Hold) lost).release();
    }
    hold = new Hold(this, file);
    OPEN.add(hold);
  }

  /** Make the file if the options ask for no more than that, and nothing stands in the way. */
  static @Nullable OutputStream tryCreate(Place place, OpenOption... options) {
    boolean creates = options.length == 0;
    for (OpenOption option : options) {
      if (option == CREATE || option == CREATE_NEW) {
        creates = true;
      } else if (option != WRITE && option != TRUNCATE_EXISTING) {
        return null;
      }
    }
    try {
      return creates ? new NewFileStream(place.open(Kernel.NEW_FILE, 0666, false)) : null;
    } catch (Errno leftToTheOpener) {
      return null;
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  /** Its lock keeps the stream from being taken for lost in the middle of the call. */
  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    if (offset < 0 || length < 0 || length > bytes.length - offset) {
      throw new IndexOutOfBoundsException();
    }
    try (Descriptor file = hold.pin.borrow(ClosedChannelException::new)) {
      file.write(bytes, offset, length);
    } catch (Errno e) {
      throw new IOException(e.reason());
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (!hold.pin.isOpen()) {
      return;
    }
    Descriptor file = hold.pin.borrow(ClosedChannelException::new);
    hold.release();
    try {
      file.closeWritten();
    } catch (Errno e) {
      throw new IOException(e.reason());
    }
  }
}
