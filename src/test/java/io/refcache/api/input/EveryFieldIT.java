package io.refcache.api.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.api.input.Sample.Place;
import io.refcache.testing.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Drops, nulls and mistypes each field of each request, and gives it an odd value. The properties
 * {@code fuzz.seed} and {@code fuzz.scale} choose other and more values.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EveryFieldIT {
  private static final List<String> ODD_TEXTS =
      List.of(
          "\"\"",
          "\" \"",
          "\"a\\u0000b\"",
          "\"\\ud800\"",
          "\"../..\"",
          "\"a@b#c\"",
          "\"%s %\"",
          "\"-1\"",
          "\"" + "x".repeat(70_000) + "\"");
  private static final List<String> ODD_NUMBERS =
      List.of(
          "-1",
          "0",
          "7",
          "-2147483648",
          "2147483647",
          "9223372036854775807",
          "-9223372036854775808",
          "1e400",
          "99999999999999999999");

  @AutoClose private final Stage stage = new Stage();
  private final List<String> faults = new ArrayList<>();

  static List<Sample> samples() throws IOException {
    return Sample.all();
  }

  @ParameterizedTest
  @MethodSource("samples")
  void badInputIsARefusalThatNamesTheFieldAndChangesNothing(Sample sample) {
    var random = new Random(Long.getLong("fuzz.seed", 1) + sample.path().hashCode());
    faults.clear();
    stage.reset(sample);
    stage.send(sample, sample.unchanged()).ok();
    stage.reset(sample);

    for (Place place : sample.places()) {
      Predicate<Reply> named =
          reply ->
              reply.status() == 400
                  && message(reply)
                      .toLowerCase(Locale.ROOT)
                      .contains(place.name().toLowerCase(Locale.ROOT));
      Predicate<Reply> any = reply -> true;
      Predicate<Reply> absent =
          place.isOptional() ? EveryFieldIT::succeeded : place.isLenient() ? any : named;
      attempt(sample, place, null, place.isField() ? absent : any);
      attempt(sample, place, "null", absent);
      for (int i = 0; i < Integer.getInteger("fuzz.scale", 1); i++) {
        attempt(
            sample,
            place,
            pick(random, otherKinds(sample, place.value())),
            place.isLenient() ? any : named);
        attempt(sample, place, pick(random, oddValues(place.value())), any);
      }
    }

    assertThat(faults).isEmpty();
  }

  private void attempt(Sample sample, Place place, String value, Predicate<Reply> expected) {
    Reply reply = stage.send(sample, sample.with(place, value));
    String what = "\n%s = %.40s: ".formatted(place.pointer(), value == null ? "(absent)" : value);
    if (reply.status() >= 500 || !expected.test(reply)) {
      faults.add(what + "%.300s".formatted(reply));
    }
    if (succeeded(reply)) {
      stage.use(sample).stream()
          .filter(later -> later.status() >= 500)
          .forEach(later -> faults.add(what + "taken, and then %.300s".formatted(later)));
      stage.reset(sample);
    } else if (stage.hasChanged()) {
      faults.add(what + "changed the branch");
      stage.reset(sample);
    } else if (message(reply)
        .matches("(?s).*(Exception|java\\.|org\\.apache|com\\.fasterxml|BUG).*")) {
      faults.add(what + "%.300s".formatted(reply));
    }
  }

  /** Nessie takes a number for text and the reverse, and its clients may count on that. */
  private static List<String> otherKinds(Sample sample, JsonNode value) {
    if (value.isContainerNode()) {
      return List.of("7", "true", "\"text\"", value.isArray() ? "{\"a\":1}" : "[1]");
    } else if (value.isTextual()) {
      return sample.isIceberg()
          ? List.of("7", "true", "[1]", "{\"a\":1}")
          : List.of("[1]", "{\"a\":1}");
    }
    return List.of("\"text\"", "1.5", "[1]", "{\"a\":1}");
  }

  private static List<String> oddValues(JsonNode value) {
    if (value.isContainerNode()) {
      return value.isArray() && !value.isEmpty()
          ? List.of("[]", "[" + value.get(0) + "," + value.get(0) + "]")
          : List.of(value.isArray() ? "[[]]" : "{}");
    }
    return value.isTextual()
        ? ODD_TEXTS
        : value.isNumber() ? ODD_NUMBERS : List.of("" + !value.asBoolean());
  }

  private static String pick(Random random, List<String> values) {
    return values.get(random.nextInt(values.size()));
  }

  private static boolean succeeded(Reply reply) {
    return reply.status() / 100 == 2;
  }

  private static String message(Reply reply) {
    // API v1 adds the parser's own words on a second line, as Nessie's suite demands.
    return reply.json().findPath("message").asText().split("\n", 2)[0];
  }
}
