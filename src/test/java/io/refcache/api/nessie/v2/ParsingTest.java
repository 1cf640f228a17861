package io.refcache.api.nessie.v2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.api.http.ApiException;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.Keys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.model.ContentKey;

class ParsingTest {
  @ParameterizedTest
  @CsvSource({
    "'', REFERENCES, '', ''",
    "/, REFERENCES, '', ''",
    "/main/, REFERENCE, main, ''",
    "/team/history, HISTORY, team, ''",
    "/team/history@, REFERENCE, team/history@, ''",
    "/team/history%40/history, HISTORY, team/history%40, ''",
    "/team%2Fhistory/history/commit, COMMIT, team%2Fhistory, ''",
    "/a/b@cafebabe~1^2/entries, ENTRIES, a/b@cafebabe~1^2, ''",
    "/main/contents/who@where, CONTENT, main, who@where",
    "/a/contents/b@/contents/k, CONTENT, a/contents/b@, k",
    "/main/diff/a/b@, DIFF, main, a/b@",
    "/a/b@/diff/c/d%40cafebabe, DIFF, a/b@, c/d%40cafebabe",
    "/a/diff/b@/entries, ENTRIES, a/diff/b@, ''",
    "/a/b, UNKNOWN, '', ''",
    "/main/contents/a/../b, UNKNOWN, '', ''",
  })
  void splitsARawPath(String path, VersionTwoRoute route, String ref, String argument) {
    assertThat(TreePath.parse(TreePath.BASE + path, false))
        .isEqualTo(new TreePath(route, ref, argument));
  }

  @Test
  void aDeleteTakesWhatLooksLikeADiffForAName() {
    assertThat(TreePath.parse(TreePath.BASE + "/a/diff/b@cafebabe", true).ref())
        .isEqualTo("a/diff/b@cafebabe");
  }

  @Test
  void aPlusIsASpaceOnlyInAQuery() {
    assertThat(Query.decodePath("a+b%20%E2%82%AC")).isEqualTo("a+b €");
    assertThat(new Query("key=a+b&key=c%2Bd;e&key=").all("key")).containsExactly("a b", "c+d;e");
  }

  @Test
  void unescapedUtf8IsReadAsSuch() {
    assertThat(Query.decodePath(new String("größe".getBytes(UTF_8), ISO_8859_1)))
        .isEqualTo("größe");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.b\u001db.c", "a.b\0b.c", ".a.b*.b.c"})
  void readsEveryEscapeOfADot(String encoded) {
    assertThat(Keys.parse(encoded)).isEqualTo(ContentKey.of("a", "b.b", "c"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "a..b", ".a*x", ".a*", "a\u007f"})
  void refusesABadKey(String encoded) {
    assertThatThrownBy(() -> Keys.parse(encoded)).isInstanceOf(ApiException.class);
  }
}
