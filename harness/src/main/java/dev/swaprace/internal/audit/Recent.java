package dev.swaprace.internal.audit;

import java.util.LinkedHashMap;
import java.util.Map;

/** Keep only the entries that were used last, so that memory stays bounded. */
final class Recent<K, V> extends LinkedHashMap<K, V> {
  private static final long serialVersionUID = 1;
  private static final int LIMIT = 4096;

  Recent() {
    super(16, 0.75f, true);
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > LIMIT;
  }
}
