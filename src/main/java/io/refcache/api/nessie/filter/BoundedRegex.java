package io.refcache.api.nessie.filter;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Regular expressions whose backtracking is paid for from a filter's budget. */
final class BoundedRegex {
  private static final double MAX_PATHS = 100_000;
  private static final Pattern REPEAT_COUNT = Pattern.compile("\\{([0-9]+)");
  private static final Cache<String, Pattern> COMPILED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(16 * 1024)
          .<String, Pattern>weigher((text, pattern) -> 32 + text.length())
          .build();

  private BoundedRegex() {}

  static boolean find(String pattern, String text, StepBudget budget) {
    if (COMPILED.getIfPresent(pattern) == null) {
      budget.spend(pathsWithoutReading(pattern) > MAX_PATHS ? Integer.MAX_VALUE : pattern.length());
    }
    return COMPILED.get(pattern, Pattern::compile).matcher(new Metered(text, budget)).find();
  }

  /**
   * Only reading a character can be metered, but groups and repeats can multiply the ways to match
   * nothing. This estimate of them errs high.
   */
  private static double pathsWithoutReading(String pattern) {
    long groups = pattern.chars().filter(character -> character == '(').count();
    long choices = pattern.chars().filter(character -> "|?*".indexOf(character) >= 0).count();
    double paths = Math.pow(1 + (double) choices / Math.max(1, groups), (double) groups);
    Matcher repeat = REPEAT_COUNT.matcher(pattern);
    while (repeat.find()) {
      paths *= Math.max(1, Double.parseDouble(repeat.group(1)));
    }
    return paths;
  }

  private record Metered(String text, StepBudget budget) implements CharSequence {
    @Override
    public char charAt(int index) {
      budget.spend(1);
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
