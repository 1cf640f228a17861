package io.refcache.api.nessie.filter;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The variables that filters of one listing may use.
 *
 * @param <T> an item of the listing
 */
public final class Vocabulary<T> {
  private final Map<String, Function<T, Object>> values = new LinkedHashMap<>();
  private final Map<String, Map<String, Function<T, Object>>> records = new LinkedHashMap<>();
  private final Cache<String, Filter<T>> compiled =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(16 * 1024)
          .<String, Filter<T>>weigher((text, filter) -> 32 + text.length())
          .build();

  private final Set<String> ofFetchAll;

  /** Takes the variables that have their values only in items as {@code fetch=ALL} gives them. */
  Vocabulary(String... ofFetchAll) {
    this.ofFetchAll = Set.of(ofFetchAll);
  }

  Vocabulary<T> value(String name, Function<T, Object> value) {
    values.put(name, value);
    return this;
  }

  <P> Vocabulary<T> fields(
      String name, Function<T, P> part, Map<String, Function<P, Object>> fields) {
    var ofName = records.computeIfAbsent(name, absent -> new LinkedHashMap<>());
    fields.forEach((field, value) -> ofName.put(field, part.andThen(value)));
    return this;
  }

  /** Compiles an expression, or throws a 400. No expression matches everything. */
  public Filter<T> compile(@Nullable String text) {
    return text == null || text.isBlank()
        ? Filter.everything()
        : compiled.get(text, absent -> FilterCompiler.compile(text, values, records, ofFetchAll));
  }
}
