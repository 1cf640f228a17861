package io.refcache.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The size of a listing's pages, and the tokens that lead from one to the next. */
public final class Paging {
  /** The size of a page that holds everything. */
  public static final int ALL = Integer.MAX_VALUE;

  private Paging() {}

  /** From {@code max-records}, where 0 asks for the largest page. */
  public static int size(Query query, int absent, int largest) {
    long asked = query.count("max-records", absent);
    return asked == 0 ? largest : (int) Math.min(asked, largest);
  }

  /** Opaque to clients, and valid on every node. */
  public static String token(String position) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(position.getBytes(UTF_8));
  }

  /**
   * The position in the token that a parameter holds; null if it is absent.
   *
   * @param parser throws any exception for a position that it has not written
   */
  public static <T> @Nullable T position(
      Query query, String parameter, Function<String, T> parser) {
    String token = query.get(parameter);
    return token == null
        ? null
        : parse(
            parameter, () -> parser.apply(new String(Base64.getUrlDecoder().decode(token), UTF_8)));
  }

  /** Reads a part of a token, and refuses the request if that fails. */
  public static <T> T parse(String parameter, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (RuntimeException e) {
      throw ApiException.badRequest(
          "The " + parameter + " is not one that this route has given out");
    }
  }
}
