package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refcache.testing.TestPools;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.stream.Stream;

/** What a command did. */
record Run(int status, String out, String err) {
  /** Runs one in this JVM. */
  static Run of(Map<String, String> settings, Object... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    int status =
        Commands.run(
            new PrintWriter(out, true),
            new PrintWriter(err, true),
            () -> new SmallRyeConfigBuilder().withDefaultValues(settings),
            TestPools::open,
            () -> {
              throw new UnsupportedOperationException("needs a process of its own");
            },
            words);
    return new Run(status, out.toString(), err.toString());
  }

  Run succeeded() {
    assertThat(status).as("%s", this).isZero();
    return this;
  }

  /** Asserts one line on standard error, apart from progress. */
  Run failedWith(String... fragments) {
    assertThat(status).as("%s", this).isNotZero();
    assertThat(err.lines().filter(line -> !line.matches("[\\d,]+ [a-z ]+")))
        .singleElement()
        .asString()
        .contains(fragments)
        .doesNotContainPattern("Exception|java\\.\\w+\\.[A-Z]");
    return this;
  }

  JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (JsonProcessingException e) {
      throw new AssertionError("Expected JSON from " + this, e);
    }
  }
}
