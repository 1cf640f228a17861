package io.refcache.tools.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.tools.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IncompleteExportTest {
  @Test
  void aFileWithARightChecksumThatLacksAnyOneObjectIsRefused(@TempDir Path folder)
      throws IOException {
    try (var site = new Site()) {
      site.put("main", 1, "orders");
      site.put("main", 2, "orders");
      Path file = folder.resolve("export");
      Export.run(site.tool, file, Site.QUIET);
      site.assign("main", Hash.EMPTY);
      var objects = new ArrayList<EncodedObject>();
      Snapshot snapshot =
          ExportReader.read(
              file,
              (id, bytes) -> objects.add(new EncodedObject(ObjectCodec.decode(id, bytes), bytes)));
      assertThat(objects).hasSize(6);

      for (Hash leftOut : objects.stream().map(each -> each.object().id()).toList()) {
        try (var out = Files.newOutputStream(file)) {
          var writer = new ExportWriter(out, snapshot);
          objects.stream()
              .filter(each -> !each.object().id().equals(leftOut))
              .forEach(
                  each ->
                      writer.writeRecord(
                          ExportFormat.OBJECT, each.object().id().toBytes(), each.bytes()));
          writer.finish();
        }
        assertThatThrownBy(() -> FileImport.run(site.tool, file, Site.QUIET))
            .hasMessageContaining("it lacks object " + leftOut);
      }
      assertThat(site.tip("main")).isEqualTo(Hash.EMPTY);
    }
  }
}
