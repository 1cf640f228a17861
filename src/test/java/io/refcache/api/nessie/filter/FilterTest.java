package io.refcache.api.nessie.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.api.http.ApiException;
import io.refcache.model.RefType;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.LogResponse;
import org.projectnessie.model.Operation;

class FilterTest {
  private static final List<ContentKey> KEYS =
      Stream.of(
              "a",
              "foo",
              "foo.me",
              "foo.me.t",
              "foo.meep",
              "foo.meep.t",
              "foo\u001dme",
              "foo\u001dme.t",
              "fool",
              "z")
          .map(ContentKey::fromPathString)
          .sorted()
          .toList();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          entry.encodedKey.startsWith('foo.me'); 4; 4
          entry.encodedKey.startsWith('foo.me.'); 1; 2
          size(entry.keyElements) == 2 && entry.encodedKey.startsWith('foo.'); 2; 5
          'foo.me' == entry.namespace; 1; 2
          entry.namespace == 'foo\\u001dme'; 1; 2
          entry.namespace.startsWith('foo'); 5; 8
          entry.namespace == ''; 5; 10
          entry.key == 'foo.me.t'; 2; 8
          entry.key == 'a' || entry.key == 'z'; 2; 10
          !entry.encodedKey.startsWith('foo'); 2; 10
          entry.encodedKey.startsWith('a..'); 0; 10
          entry.name.matches('^(me|t)$') && entry.contentType in ['ICEBERG_TABLE']; 4; 10
          entry.keyElements.exists(entry, entry == 'meep'); 2; 10
          """)
  void aNarrowedScanFindsWhatAFullScanDoes(String expression, int matching, int scanned) {
    Filter<Vocabularies.Entry> filter = Vocabularies.ENTRIES.compile(expression);
    KeyPrefix prefix = filter.conditions().keyPrefix("entry");
    ContentKey first = prefix.lowerBound();
    List<ContentKey> narrowed =
        KEYS.stream()
            .dropWhile(key -> first != null && key.compareTo(first) < 0)
            .takeWhile(prefix::reaches)
            .toList();

    assertThat(KEYS.stream().filter(key -> filter.start().test(table(key))))
        .hasSize(matching)
        .isSubsetOf(narrowed);
    assertThat(narrowed).hasSize(scanned);
  }

  @Test
  void typeAndNameOfRefsArePushedDownOnlyFromAConjunction() {
    Conditions both =
        Vocabularies.REFERENCES
            .compile("refType == 'TAG' && ref.name.startsWith('v1')")
            .conditions();
    Conditions either =
        Vocabularies.REFERENCES.compile("refType == 'TAG' || ref.name == 'main'").conditions();

    assertThat(both.refType()).isEqualTo(RefType.TAG);
    assertThat(both.refPrefix()).isEqualTo("v1");
    assertThat(either.refType()).isNull();
    assertThat(either.refPrefix()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "timestamp(commit.commitTime) > timestamp('2024-01-01T00:00:00Z')",
        "commit.commitTime < timestamp('2025-01-01T00:00:00Z')",
        "commit.author == 'ada' && commit.committer == '' && commit.properties['job'] == 'etl'",
        "has(commit.properties.job) && !('x' in commit.properties)",
        "operations.exists(op, op.type == 'PUT' && op.content.type == 'ICEBERG_TABLE')",
        "operations.filter(op, op.namespace == 'db').map(op, op.name) == ['t']",
      })
  void historyFiltersSeeCommitsAndOperations(String expression) {
    var entry =
        LogResponse.LogEntry.builder()
            .commitMeta(
                CommitMeta.builder()
                    .message("load")
                    .author("ada")
                    .putProperties("job", "etl")
                    .commitTime(Instant.parse("2024-06-01T00:00:00Z"))
                    .build())
            .addOperations(
                Operation.Put.of(ContentKey.of("db", "t"), IcebergTable.of("x", 1, 1, 1, 1)))
            .build();

    assertThat(Vocabularies.HISTORY.compile(expression).start().test(entry)).isTrue();
    assertThat(Vocabularies.HISTORY.compile("!(" + expression + ")").start().test(entry)).isFalse();
  }

  @Test
  void aBadFilterIsRefusedWithItsCause() {
    assertRefused("entry.name ==", "not valid");
    assertRefused("entry.nmae == 't'", "no field 'nmae'");
    assertRefused("table.name == 't'", "no variable 'table'");
    assertRefused("entry.name.beginsWith('t')", "no function 'beginsWith'");
    assertRefused("entry.name", "neither true nor false");
    assertRefused("entry.keyElements[5] == 't'", "index");
    assertRefused("entry.name.matches('[')", "Unclosed character class");
    assertRefused("{'a': 'x'}['app-id'] == 'x'", "no such key");
    assertRefused("entry.name > 1", "no such overload");
    assertRefused("timestamp(entry.name) > timestamp(0)", "could not be parsed");
  }

  @Test
  void noFailureWritesToStandardError() {
    List<String> values =
        List.of("entry", "entry.name", "entry.keyElements", "1", "null", "timestamp(0)", "b'a'");
    List<String> forms =
        List.of(
            "A < B",
            "A + B",
            "A in B",
            "A[B]",
            "A.x == B",
            "A && B",
            "-A == B",
            "A ? B : B",
            "A.startsWith(B)",
            "A.matches(B)",
            "size(A, B)",
            "A.all(x, B)",
            "has(A.x) == B",
            "int(A) == B",
            "duration(A) == B",
            "A.getHours(B)",
            "{A: B}.x",
            "A B",
            "A = B",
            "(A, B",
            "T{a: A} == B",
            "A.exists(B, true)",
            "has(A) || B",
            "A / 0 == B",
            "A + 99999999999999999999 == B");
    var messages = new TreeSet<String>();
    var printed = new ByteArrayOutputStream();
    PrintStream standardError = System.err;
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      for (String form : forms) {
        for (String a : values) {
          for (String b : values) {
            String filter = form.replace("A", a).replace("B", b);
            try {
              var unused =
                  Vocabularies.ENTRIES.compile(filter).start().negate().test(table(KEYS.get(0)));
            } catch (ApiException refusal) {
              messages.add(refusal.getMessage());
            }
          }
        }
      }
    } finally {
      System.setErr(standardError);
    }

    assertThat(messages).hasSizeGreaterThan(20).noneMatch(message -> message.endsWith(": null"));
    assertThat(printed.toString(UTF_8)).doesNotContain("line 1:");
  }

  @Test
  void aNamespaceMayBeCalledDot() {
    var filter = Vocabularies.ENTRIES.compile("entry.namespace == 'a.\\u001d'").start();

    assertThat(filter.test(table(ContentKey.of("a", ".", "t")))).isTrue();
    assertThat(filter.test(table(ContentKey.of(".", "t")))).isFalse();
  }

  @Test
  void aCostlyFilterIsRefused() {
    assertRefused("entry.name == '" + "x".repeat(9000) + "'", "longer than");
    assertRefused("(".repeat(50) + "true" + ")".repeat(50), "nested");
    assertRefused("1" + "+1".repeat(2000) + " > 0", "nested");
    assertRefused("[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(12) + "true" + ")".repeat(12), "costly");
    assertRefused("size(['ab']" + ".map(x, x + x)".repeat(40) + ") > 0", "costly");
    assertRefused("[1]" + ".map(x, [x, x])".repeat(40) + " == []", "costly");
    assertRefused("'" + "a".repeat(60) + "'.matches('" + "a*".repeat(20) + "b')", "costly");
    assertRefused("''.matches('" + "(|)".repeat(60) + "b')", "costly");
  }

  private static void assertRefused(String expression, String cause) {
    assertThatThrownBy(
            () -> Vocabularies.ENTRIES.compile(expression).start().test(table(KEYS.get(0))))
        .isInstanceOfSatisfying(
            ApiException.class, error -> assertThat(error.status()).isEqualTo(400))
        .hasMessageContaining(cause);
  }

  private static Vocabularies.Entry table(ContentKey key) {
    return new Vocabularies.Entry(key, Content.Type.ICEBERG_TABLE);
  }
}
