package io.refcache.api.nessie;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.ChargedBuffer;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Reference;

/**
 * A JSON object with one array of any length. It takes items only as it writes them.
 *
 * @param <T> an item before it is rendered
 */
public final class JsonListing<T> implements BodyWriter {
  /**
   * Where a page ends.
   *
   * @param token makes the next page's token from the last item of this one and the first of that
   */
  public record Paging<T>(long size, BiFunction<T, T, String> token) {}

  private final ApiVersion version;
  private final String field;
  private final Iterator<T> items;
  private final Function<T, ?> render;
  private final Map<String, Object> otherFields = new LinkedHashMap<>();
  private @Nullable Paging<T> paging;
  private @Nullable T last;
  private long taken;

  /** {@code render} turns an item into its wire object. */
  public JsonListing(ApiVersion version, String field, Iterator<T> items, Function<T, ?> render) {
    this.version = version;
    this.field = field;
    this.items = items;
    this.render = render;
  }

  /** Names the commit that was read. API v1 has no such fields. */
  public JsonListing<T> at(String name, Reference reference) {
    if (version != ApiVersion.V1) {
      otherFields.put(name, reference);
    }
    return this;
  }

  public JsonListing<T> paged(long size, BiFunction<T, T, String> token) {
    paging = new Paging<>(size, token);
    return this;
  }

  @Override
  public boolean writeNext(ChargedBuffer out) throws IOException {
    if (taken == 0) {
      out.write(("{\"" + field + "\":[").getBytes(UTF_8));
    }
    writeItems(out);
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
      out.write(version.write(other.getValue()));
    }
    out.write('}');
    return false;
  }

  private boolean continues() {
    return (paging == null || taken < paging.size()) && items.hasNext();
  }

  private void writeItems(ChargedBuffer out) throws IOException {
    long end = out.size() + PIECE_BYTES;
    try (JsonGenerator generator = version.writer().createGenerator(out)) {
      generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).setRootValueSeparator(null);
      while (out.size() < end && continues()) {
        if (taken++ > 0) {
          generator.writeRaw(',');
        }
        last = items.next();
        version.writer().writeValue(generator, render.apply(last));
      }
    }
  }
}
