package io.refcache.api.nessie.trees;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.Keys;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.Hash;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Validation;

/** Where a listing goes on, and on which state. Opaque to clients, and valid on every node. */
public record PageToken(List<String> parts) {
  private static final String PARAMETER = "page-token";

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
    return Paging.token(text);
  }

  /** The token of a request, if it has one, which must have {@code size} parts. */
  public static @Nullable PageToken of(Query query, Listing listing, int size) {
    return Paging.position(
        query,
        PARAMETER,
        text -> {
          List<String> parts = List.of(text.split("\n", -1));
          checkArgument(parts.size() == size + 1 && parts.get(0).equals(listing.name()));
          return new PageToken(parts.subList(1, parts.size()));
        });
  }

  public Hash hash(int index) {
    return parse(index, text -> Hash.parse(Validation.validateHash(text)));
  }

  public @Nullable Hash optionalHash(int index) {
    return parts.get(index).isEmpty() ? null : hash(index);
  }

  public ContentKey key(int index) {
    return parse(index, Keys::parse);
  }

  public long number(int index) {
    return parse(index, Long::valueOf);
  }

  public String name(int index) {
    return parse(index, text -> requireNonNull(Revision.of(text, null, "").name()));
  }

  private <T> T parse(int index, Function<String, T> parser) {
    return Paging.parse(PARAMETER, () -> parser.apply(parts.get(index)));
  }
}
