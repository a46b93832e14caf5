package dev.swaprace.safedir;

import java.io.Closeable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Keep a directory open for many threads, until any of them closes it. */
final class Pin implements Closeable {
  private final Descriptor directory;
  private final AtomicBoolean open = new AtomicBoolean(true);

  Pin(Descriptor directory) {
    this.directory = directory;
  }

  /** Lend the descriptor to a caller who closes it, or throw if this is closed. */
  <E extends Exception> Descriptor borrow(Supplier<E> closed) throws E {
    if (!open.get() || !directory.tryShare()) {
      throw closed.get();
    }
    return directory;
  }

  boolean isOpen() {
    return open.get();
  }

  @Override
  public void close() {
    if (open.getAndSet(false)) {
      directory.close();
    }
  }
}
