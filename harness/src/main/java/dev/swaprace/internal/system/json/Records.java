package dev.swaprace.internal.system.json;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Copy a tree of records, lists and maps with some of its values changed. What has no change is
 * shared.
 */
public final class Records {
  /** Decide what becomes of one value. */
  public interface Change {
    /**
     * Give the value to keep, or null to go on with its parts.
     *
     * @param owner the record that holds it
     * @param key the name of that record's component
     */
    @Nullable Object of(Class<?> owner, String key, Object value);
  }

  private static final ClassValue<RecordComponent[]> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
          return type.getRecordComponents();
        }
      };

  private Records() {}

  /** Change each value of one type. */
  public static <T extends Record, V> T replace(T top, Class<V> type, UnaryOperator<V> change) {
    return change(
        top, (owner, key, value) -> type.isInstance(value) ? change.apply(type.cast(value)) : null);
  }

  @SuppressWarnings("unchecked") // A record's copy is of its own class.
  public static <T extends Record> T change(T top, Change change) {
    try {
      return (T) record(top, change);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Object value(Class<?> owner, String key, Object value, Change change)
      throws ReflectiveOperationException {
    Object decided = change.of(owner, key, value);
    if (decided != null) {
      return decided;
    }
    if (value instanceof List<?> items) {
      List<Object> changed = new ArrayList<>();
      boolean same = true;
      for (Object item : items) {
        Object now = value(owner, key, item, change);
        changed.add(now);
        same &= isKept(item, now);
      }
      return same ? items : List.copyOf(changed);
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> changed = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        changed.put(entry.getKey(), value(owner, key, entry.getValue(), change));
      }
      return changed.equals(map) ? map : changed;
    }
    return value instanceof Record ? record(value, change) : value;
  }

  // A record's own equals is slow in a young JVM, and would go through the whole tree again.
  @SuppressWarnings("ReferenceEquality")
  private static boolean isKept(Object was, Object now) {
    return was == now || (was instanceof String && was.equals(now));
  }

  private static Object record(Object record, Change change) throws ReflectiveOperationException {
    RecordComponent[] parts = COMPONENTS.get(record.getClass());
    Class<?>[] types = new Class<?>[parts.length];
    Object[] values = new Object[parts.length];
    boolean same = true;
    for (int i = 0; i < parts.length; i++) {
      types[i] = parts[i].getType();
      Object part = parts[i].getAccessor().invoke(record);
      if (part != null) {
        values[i] = value(record.getClass(), parts[i].getName(), part, change);
        same &= isKept(part, values[i]);
      }
    }
    return same ? record : record.getClass().getConstructor(types).newInstance(values);
  }
}
