package io.refcache.api.nessie.v2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Query;
import io.refcache.api.http.RoutePath;
import io.refcache.api.http.RouteTable;
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.support.MemoryBudget;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.model.ContentKey;

class ParsingTest {
  @ParameterizedTest
  @CsvSource({
    "GET, '', list, []",
    "HEAD, /, list, []",
    "GET, /main/, ref, [main]",
    "GET, /team/history, history, [team | history]",
    "GET, /team/history@, ref, [team/history@]",
    "GET, /team/history%40/history, history, [team/history%40 | history]",
    "GET, /a/b@cafebabe~1^2/history, history, [a/b@cafebabe~1^2 | history]",
    "GET, /main/contents/who@where, content, [main | contents | who@where]",
    "GET, /a/contents/b@/contents/k, content, [a/contents/b@ | contents | k]",
    "GET, /main/diff/a/b@, diff, [main | diff | a/b@]",
    "GET, /a/b@/diff/c/d%40cafebabe, diff, [a/b@ | diff | c/d%40cafebabe]",
    "GET, /a/diff/b@/history, history, [a/diff/b@ | history]",
    "DELETE, /a/diff/b@cafebabe, ref, [a/diff/b@cafebabe]",
    "GET, /a/b, unknown, []",
    "GET, /main/contents/a/../b, unknown, []",
  })
  void splitsARawPath(String method, String path, String label, String segments) {
    RoutePath found =
        new RouteTable(
                "/trees",
                new NessieProtocol(),
                new SimpleMeterRegistry(),
                new MemoryBudget(1 << 20))
            .readingWith(TreePath::read)
            .add("GET /", "list", null)
            .add("GET /{ref}", "ref", null)
            .add("DELETE /{ref}", "ref", null)
            .add("GET /{ref}/history", "history", null)
            .add("GET /{ref}/contents/{key}", "content", null)
            .add("GET /{from}/diff/{to}", "diff", null)
            .otherwise("unknown", null)
            .match(method, "/trees" + path);

    assertThat(found.label()).isEqualTo(label);
    assertThat("[" + String.join(" | ", found.segments()) + "]").isEqualTo(segments);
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
