package io.refcache.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object with one array of any length. Only one batch of its items is in memory at a time.
 *
 * @param <T> an item before it is rendered
 */
public final class JsonListing<T> implements Chunks {
  /**
   * Where a page ends.
   *
   * @param token makes the next page's token from the last item of this one and the first of that
   */
  public record Paging<T>(long size, BiFunction<T, T, String> token) {}

  private final String field;
  private final Iterator<T> items;
  private final int batchSize;
  private final Function<List<T>, List<?>> render;
  private final Map<String, Object> otherFields = new LinkedHashMap<>();
  private @Nullable Paging<T> paging;
  private @Nullable T last;
  private long taken;
  private boolean opened;
  private boolean hasItems;

  /** {@code render} turns a batch into wire objects, and may leave items out. */
  public JsonListing(
      String field, Iterator<T> items, int batchSize, Function<List<T>, List<?>> render) {
    this.field = field;
    this.items = items;
    this.batchSize = batchSize;
    this.render = render;
  }

  public JsonListing<T> with(String name, Object value) {
    otherFields.put(name, value);
    return this;
  }

  public JsonListing<T> paged(long size, BiFunction<T, T, String> token) {
    paging = new Paging<>(size, token);
    return this;
  }

  @Override
  public boolean writeNext(OutputStream out) throws IOException {
    if (!opened) {
      opened = true;
      out.write(("{\"" + field + "\":[").getBytes(UTF_8));
    }
    List<T> batch = new ArrayList<>();
    while (batch.size() < batchSize && continues()) {
      T item = items.next();
      batch.add(item);
      last = item;
      taken++;
    }
    writeItems(render.apply(batch), out);
    if (continues()) {
      return true;
    }
    if (paging != null) {
      otherFields.put("hasMore", items.hasNext());
      if (items.hasNext()) {
        otherFields.put("token", paging.token().apply(requireNonNull(last), items.next()));
      }
    }
    out.write(']');
    for (var other : otherFields.entrySet()) {
      out.write((",\"" + other.getKey() + "\":").getBytes(UTF_8));
      out.write(Json.write(other.getValue()));
    }
    out.write('}');
    return false;
  }

  private boolean continues() {
    return (paging == null || taken < paging.size()) && items.hasNext();
  }

  private void writeItems(List<?> rendered, OutputStream out) throws IOException {
    try (JsonGenerator generator = Json.writer().createGenerator(out)) {
      generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).setRootValueSeparator(null);
      for (Object item : rendered) {
        if (hasItems) {
          generator.writeRaw(',');
        }
        hasItems = true;
        Json.writer().writeValue(generator, item);
      }
    }
  }
}
