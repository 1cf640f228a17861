package io.refcache.api.nessie;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Query;
import java.io.UncheckedIOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ser.Views;

/** What the versions of Nessie's API spell differently: fields of bodies, and query parameters. */
@SuppressWarnings("ImmutableEnumChecker") // Writers and Map.of are immutable.
public enum ApiVersion {
  V1(
      Views.V1.class,
      Map.of("max-records", "maxRecords", "page-token", "pageToken", "limit-hash", "startHash")),
  V2(Views.V2.class, Map.of());

  private final ObjectWriter writer;
  private final Map<String, String> parameterNames;

  ApiVersion(Class<?> view, Map<String, String> parameterNames) {
    this.writer = NessieJson.writer(view);
    this.parameterNames = parameterNames;
  }

  /** Its parameters are asked for by the names that they have in v2. */
  public Query query(@Nullable String raw) {
    return new Query(raw, parameterNames);
  }

  public byte[] write(Object value) {
    try {
      return writer.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public BodyWriter body(Object value) {
    return out -> {
      writer.writeValue(out, value);
      return false;
    };
  }

  ObjectWriter writer() {
    return writer;
  }
}
