package dev.swaprace.internal.system.text;

import java.util.LinkedHashMap;
import java.util.Map;

/** Keep only the entries that were used last, so that memory stays bounded. */
public final class Recent<K, V> extends LinkedHashMap<K, V> {
  private static final long serialVersionUID = 1;
  private final int limit;

  public Recent() {
    this(4096);
  }

  public Recent(int limit) {
    super(16, 0.75f, true);
    this.limit = limit;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > limit;
  }
}
