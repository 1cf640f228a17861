package io.refcache.store.postgres.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.model.Hash;
import io.refcache.tools.Site;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Operation;

class MetadataRowsTest {
  @Test
  void aLocationIsFoundAsItWasWritten() {
    String location = "s3://lake/the \"größte\" table/metadata/1.json";
    try (var site = new Site()) {
      site.repository.commit(
          new Revision("main", Hash.EMPTY, List.of()),
          CommitMeta.fromMessage("Put"),
          List.of(Operation.Put.of(ContentKey.of("t"), IcebergTable.of(location, 1, 1, 1, 1))),
          WriteContext.ANONYMOUS);
      List<String> found = new ArrayList<>();

      new MetadataRows(site.tool.database()).forEachStored(pointer -> found.add(pointer.file()));

      assertThat(found).containsExactly(location);
    }
  }
}
