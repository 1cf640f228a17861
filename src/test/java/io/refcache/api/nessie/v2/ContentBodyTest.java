package io.refcache.api.nessie.v2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.api.nessie.NessieJson;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefType;
import io.refcache.repository.Resolved;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;
import org.projectnessie.model.ContentResponse;
import org.projectnessie.model.IcebergTable;

class ContentBodyTest {
  @ParameterizedTest
  @EnumSource
  @NullSource
  void hasTheJsonOfTheModel(RefType type) {
    var table = IcebergTable.of("location", 1, 2, 3, 4, "id");
    var at = new Resolved(type == null ? null : new Ref("a/b", type, Hash.EMPTY, 1), Hash.EMPTY);

    assertThat(new String(NessieJson.write(ContentBody.of(table, at)), UTF_8))
        .isEqualTo(
            new String(NessieJson.write(ContentResponse.of(table, at.toReference())), UTF_8));
  }
}
