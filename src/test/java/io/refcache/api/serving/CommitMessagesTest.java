package io.refcache.api.serving;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitMessagesTest {
  @ParameterizedTest
  @CsvSource({
    "Update hr.pay: append, true",
    "Update hr.pay., true",
    "hr, true",
    "Drop hr.pay-z, true",
    "Drop hr.pay day, true",
    "Drop hr.pay2, false",
    "Drop hr.pay.old, false",
    "Drop old.hr.pay, false",
    "Drop hr.other in three, false",
    "Drop (é), true"
  })
  void onlyAWholeNameHidesALine(String line, boolean hidden) {
    var names = new TreeSet<>(List.of("hr", "hr.pay", "hr.pay-a", "hr.pay d", "é"));
    assertThat(CommitMessages.without(names, "First\n" + line))
        .isEqualTo(hidden ? "First" : "First\n" + line);
  }

  /** A search of the message for each name would take hours. */
  @Test
  void theLargestTransactionIsGoneThroughOnce() {
    List<String> names = IntStream.range(0, 50_000).mapToObj(i -> "people.t" + i).toList();
    String message =
        names.stream()
            .map(name -> "Update table " + name)
            .collect(joining("\n", "Update 50001 tables\n", "\nUpdate table sales.t1"));
    assertThat(CommitMessages.without(new TreeSet<>(names), message))
        .isEqualTo("Update 50001 tables\nUpdate table sales.t1");
  }
}
