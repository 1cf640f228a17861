package io.refcache.api.http;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameters of a query string. A parameter with an empty value counts as absent. */
public final class Query {
  private final Map<String, List<String>> values = new HashMap<>();

  private final Map<String, String> spellings;

  public Query(@Nullable String raw) {
    this(raw, Map.of());
  }

  /** {@code spellings} has the client's names of those parameters that it calls otherwise. */
  public Query(@Nullable String raw, Map<String, String> spellings) {
    this.spellings = spellings;
    for (String pair : raw == null ? new String[0] : raw.split("&", -1)) {
      int equals = pair.indexOf('=');
      if (equals > 0 && equals < pair.length() - 1) {
        values
            .computeIfAbsent(decode(pair.substring(0, equals)), name -> new ArrayList<>())
            .add(decode(pair.substring(equals + 1)));
      }
    }
  }

  /** Decodes a part of a path, in which a plus sign stands for itself. */
  public static String decodePath(String raw) {
    return decode(raw.replace("+", "%2B"));
  }

  /**
   * Decodes text in which a plus sign is a space. The request line arrives with one character for
   * each byte, escaped or not.
   */
  public static String decode(String raw) {
    try {
      return new String(URLDecoder.decode(raw, ISO_8859_1).getBytes(ISO_8859_1), UTF_8);
    } catch (IllegalArgumentException e) {
      throw badRequest("'" + raw + "' has a % that two hexadecimal digits do not follow");
    }
  }

  public List<String> all(String name) {
    return values.getOrDefault(spelt(name), List.of());
  }

  /** The name by which the client knows a parameter. */
  private String spelt(String name) {
    return spellings.getOrDefault(name, name);
  }

  public @Nullable String get(String name) {
    String value = exact(name);
    return value == null ? null : value.strip();
  }

  /** The value with any spaces around it, which in a key are part of the name. */
  public @Nullable String exact(String name) {
    List<String> all = all(name);
    if (all.stream().distinct().count() > 1) {
      throw badRequest("The parameter '" + spelt(name) + "' is given more than once");
    }
    return all.isEmpty() ? null : all.get(0);
  }

  public boolean flag(String name) {
    return isChoice(name, "true", "false");
  }

  /** A whole number that is not negative; {@code absent} if none is given. */
  public long count(String name, long absent) {
    String value = get(name);
    if (value != null && !value.matches("[0-9]{1,18}")) {
      throw badRequest(
          "The parameter '%s' must be 0 or more, but is '%s'".formatted(spelt(name), value));
    }
    return value == null ? absent : Long.parseLong(value);
  }

  /** Whether the parameter is {@code chosen}. Any value but that and {@code other} is refused. */
  public boolean isChoice(String name, String chosen, String other) {
    String value = get(name);
    if (value != null && !value.equalsIgnoreCase(chosen) && !value.equalsIgnoreCase(other)) {
      throw badRequest(
          "The parameter '%s' must be %s or %s, but is '%s'"
              .formatted(spelt(name), chosen, other, value));
    }
    return chosen.equalsIgnoreCase(value);
  }
}
