package io.refcache.api.nessie.trees;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refcache.api.http.ApiException;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.Keys;
import io.refcache.model.Hash;
import io.refcache.repository.Revision;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Validation;

/** Where a listing goes on, and on which state. Opaque to clients, and valid on every node. */
public record PageToken(List<String> parts) {
  /** Its name is released, as the beginning of tokens. */
  public enum Listing {
    REFERENCES,
    ENTRIES,
    HISTORY,
    DIFF,
    TABLE_DIFF
  }

  public static String encode(Listing listing, Object... parts) {
    String text =
        listing + "\n" + Stream.of(parts).map(String::valueOf).collect(Collectors.joining("\n"));
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }

  /** The token of a request, if it has one, which must have {@code size} parts. */
  public static @Nullable PageToken of(Query query, Listing listing, int size) {
    String token = query.get("page-token");
    if (token == null) {
      return null;
    }
    List<String> parts =
        parse(
            token,
            text ->
                List.of(new String(Base64.getUrlDecoder().decode(text), UTF_8).split("\n", -1)));
    if (parts.size() != size + 1 || !parts.get(0).equals(listing.name())) {
      throw invalid();
    }
    return new PageToken(parts.subList(1, parts.size()));
  }

  public Hash hash(int index) {
    return parse(parts.get(index), text -> Hash.parse(Validation.validateHash(text)));
  }

  public @Nullable Hash optionalHash(int index) {
    return parts.get(index).isEmpty() ? null : hash(index);
  }

  public ContentKey key(int index) {
    return parse(parts.get(index), Keys::parse);
  }

  public long number(int index) {
    return parse(parts.get(index), Long::valueOf);
  }

  public String name(int index) {
    return parse(parts.get(index), text -> requireNonNull(Revision.of(text, null, "").name()));
  }

  private static <T> T parse(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (RuntimeException e) {
      throw invalid();
    }
  }

  private static ApiException invalid() {
    return badRequest("The page-token is not one that this route has given out");
  }
}
