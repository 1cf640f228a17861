package io.refcache.api.nessie.trees;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.api.http.ChargedBuffer;
import io.refcache.api.nessie.NessieJson;
import io.refcache.catalog.reads.Resolved;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefType;
import io.refcache.model.StoredContent;
import io.refcache.support.MemoryAccount;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;
import org.projectnessie.model.ContentResponse;
import org.projectnessie.model.IcebergTable;

class ContentBodiesTest {
  @ParameterizedTest
  @EnumSource
  @NullSource
  void hasTheJsonOfTheModel(RefType type) throws IOException {
    var table = IcebergTable.of("location", 1, 2, 3, 4, "id");
    var at = new Resolved(type == null ? null : new Ref("a/b", type, Hash.EMPTY, 1), Hash.EMPTY);

    var bodies = new ContentBodies(new ResultCache<>(1 << 20, new SimpleMeterRegistry()));
    var out = new ChargedBuffer(MemoryAccount.current());

    bodies.of(new StoredContent(Hash.EMPTY, table, 0), at).writeNext(out);

    assertThat(new String(out.drain(), UTF_8))
        .isEqualTo(
            new String(NessieJson.write(ContentResponse.of(table, at.toReference())), UTF_8));
  }
}
