package io.refcache.api.nessie;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.api.http.ApiException;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.projectnessie.api.v2.params.Merge;
import org.projectnessie.api.v2.params.Transplant;
import org.projectnessie.model.GetMultipleContentsRequest;
import org.projectnessie.model.Operations;
import org.projectnessie.model.Reference;
import org.projectnessie.model.UpdateRepositoryConfigRequest;

class JsonFailuresTest {
  private static final String COMMIT =
      """
      {"commitMeta":{"message":"m","authors":["a"],"authorTime":"2026-01-31T12:00:00Z",
       "properties":{"k":"v"},"allProperties":{"l":["v"]}},
       "operations":[{"type":"PUT","key":{"elements":["t"]},
       "content":{"type":"ICEBERG_TABLE","metadataLocation":"x","snapshotId":1,"schemaId":2,
       "specId":3,"sortOrderId":4},"metadata":[{"variant":"v"}],
       "documentation":{"mimeType":"text/plain","text":"d"}},
       {"type":"PUT","key":{"elements":["n"]},"content":{"type":"NAMESPACE","elements":["n"]}}]}""";
  private static final Map<Class<?>, String> BODIES =
      Map.of(
          Operations.class,
          COMMIT,
          Merge.class,
          """
          {"fromRefName":"a","fromHash":"cafebabe","dryRun":true,"defaultKeyMergeMode":"DROP",
           "keyMergeModes":[{"key":{"elements":["t"]},"mergeBehavior":"FORCE"}]}""",
          Transplant.class,
          "{\"fromRefName\":\"a\",\"hashesToTransplant\":[\"cafebabe\"],\"message\":\"m\"}",
          Reference.class,
          "{\"type\":\"BRANCH\",\"name\":\"a\",\"hash\":\"cafebabe\"}",
          GetMultipleContentsRequest.class,
          "{\"requestedKeys\":[{\"elements\":[\"t\"]}]}",
          UpdateRepositoryConfigRequest.class,
          """
          {"config":{"type":"GARBAGE_COLLECTOR","defaultCutoffPolicy":"10",
           "newFilesGracePeriod":"PT3H","expectedFileCountPerContent":1,
           "perRefCutoffPolicies":[{"referenceNamePattern":"a","policy":"1"}]}}""");

  private static final Pattern PART =
      Pattern.compile("\"[^\"]*\"|\\w+|\\{[^{}]*}|\\[[^\\[\\]]*]|[,:{}\\[\\]]");
  private static final String[] WRONG =
      ("null true 1.5 -1 99999999999999999999 \"\" \"x\" [] [null] [[]] [{}] {} {\"a\":null}"
              + " {\"a\":{}} 'x' x NaN +1 01 /**/ #c \"\\q\" \"\t\" \u00A0 “x” , ] } \0")
          .split(" ");

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          "PUT" ¦ "put" ¦ $.operations[0] ¦ no type 'put'
          "type":"NAMESPACE", ¦ `` ¦ .content ¦ type is missing
          "snapshotId":1 ¦ "snapshotId":"one" ¦ .snapshotId ¦ expected a whole number
          "schemaId":2 ¦ "schemaId":3000000000 ¦ .schemaId ¦ out of range of int
          "metadataLocation" ¦ "location" ¦ .content ¦ not set [metadataLocation]
          {"elements":["t"]} ¦ "t" ¦ .key ¦ expected an object
          "m" ¦ ["m"] ¦ .commitMeta ¦ expected text
          T12:00:00Z ¦ `` ¦ .commitMeta ¦ '2026-01-31' could not be parsed
          """)
  void aWrongFieldIsNamedWithWhatWasExpected(String good, String bad, String field, String hint) {
    assertThatThrownBy(
            () -> NessieJson.read(COMMIT.replace(good, bad).getBytes(UTF_8), Operations.class))
        .hasMessageContainingAll(field, hint);
  }

  @Test
  void aWrongChoiceListsTheRightOnes() {
    byte[] body = BODIES.get(Merge.class).replace("DROP", "drop").getBytes(UTF_8);

    assertThatThrownBy(() -> NessieJson.read(body, Merge.class))
        .hasMessageContainingAll("$.defaultKeyMergeMode", "NORMAL", "FORCE", "DROP");
  }

  @Test
  void anyWrongPartOfAnyBodyIsARefusalWithACause() {
    var causes = new TreeSet<String>();
    BODIES.forEach(
        (type, body) -> {
          NessieJson.read(body.getBytes(UTF_8), type);
          var parts = PART.matcher(body);
          for (int from = 0; parts.find(from); from = parts.start() + 1) {
            MatchResult part = parts.toMatchResult();
            for (String wrong : WRONG) {
              String changed = body.substring(0, part.start()) + wrong + body.substring(part.end());
              try {
                NessieJson.read(changed.getBytes(UTF_8), type);
              } catch (ApiException refusal) {
                causes.add(refusal.getMessage().replaceFirst(".*?: ", ""));
              }
            }
          }
        });

    assertThat(causes)
        .hasSizeGreaterThan(20)
        .noneMatch(cause -> cause.isBlank() || cause.equals("null"));
  }
}
