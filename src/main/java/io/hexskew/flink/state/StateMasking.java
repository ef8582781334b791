package io.hexskew.flink.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.count.Busy;
import io.hexskew.count.KeyCounts;
import io.hexskew.key.KeyMask;
import io.hexskew.key.KeySpace;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Alert;
import io.hexskew.model.Scope;
import io.hexskew.model.TopKey;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts masks in place of all key text in a stored record. It searches every field, so that a new
 * place that keeps a busy key cannot be forgotten.
 */
public record StateMasking(KeyMask mask) {
  /** A sentence quotes its key, and the key may hold quotes itself. */
  private static final Pattern QUOTED = Pattern.compile("\"(.*)\"", Pattern.DOTALL);

  @SuppressWarnings("unchecked") // A record is rebuilt in its own class.
  public <T extends Record> T apply(T stored) {
    return (T) masked(stored, false);
  }

  private Object masked(Object value, boolean inAlert) {
    if (value instanceof Busy key) {
      return OpaqueKey.isId(key.id())
          ? new Busy(key.id(), key.partition(), key.events(), key.bytes(), mask.of(key.id()))
          : key;
    } else if (value instanceof TopKey key) {
      return mask.apply(key);
    } else if (value instanceof KeyCounts counts) {
      String[] unnamed = new String[counts.names().length];
      return new KeyCounts(
          counts.ids(),
          counts.partitions(),
          counts.events(),
          counts.bytes(),
          counts.fnv1a(),
          unnamed);
    } else if (value instanceof Scope.Keying keying) {
      return withBareCell(keying);
    } else if (value instanceof String sentence && inAlert) {
      return QUOTED
          .matcher(sentence)
          .replaceAll(quoted -> KeyMask.isMask(quoted.group(1)) ? "$0" : "(masked)");
    } else if (value instanceof Record fields) {
      return rebuilt(fields, inAlert || fields instanceof Alert);
    } else if (value instanceof Object[] items) {
      @Nullable Object[] copy = items.clone();
      Arrays.setAll(copy, i -> orNull(items[i], inAlert));
      return copy;
    } else if (value instanceof List<?> items) {
      return items.stream().map(item -> orNull(item, inAlert)).toList();
    } else if (value instanceof Map<?, ?> entries) {
      Map<Object, @Nullable Object> copy =
          entries instanceof SortedMap<?, ?> ? new TreeMap<>() : new LinkedHashMap<>();
      entries.forEach((name, item) -> copy.put(name, orNull(item, inAlert)));
      return copy;
    }
    return value;
  }

  private @Nullable Object orNull(@Nullable Object value, boolean inAlert) {
    return value == null ? null : masked(value, inAlert);
  }

  private Object rebuilt(Record value, boolean inAlert) {
    RecordComponent[] components = value.getClass().getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    @Nullable Object[] fields = new Object[components.length];
    try {
      for (int i = 0; i < fields.length; i++) {
        types[i] = components[i].getType();
        fields[i] = orNull(accessible(components[i].getAccessor()).invoke(value), inAlert);
      }
      return accessible(value.getClass().getDeclaredConstructor(types)).newInstance(fields);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot mask a " + value.getClass().getName(), e);
    }
  }

  private static <T extends AccessibleObject> T accessible(T member) {
    member.setAccessible(true);
    return member;
  }

  /** Cells stay, but what else the example of a key holds may be personal. */
  private static Scope.Keying withBareCell(Scope.Keying keying) {
    long cell =
        new KeySpace(Grid.named(keying.grid()), keying.field())
            .cellOf(ByteBuffer.wrap(keying.example()));
    return cell == Cells.NONE || !Scope.Keying.isComposite(keying.form())
        ? keying
        : new Scope.Keying(
            keying.form(),
            Cells.text(cell).getBytes(UTF_8),
            keying.partitioner(),
            keying.explained(),
            keying.grid(),
            keying.field());
  }
}
