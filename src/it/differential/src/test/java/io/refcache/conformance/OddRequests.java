package io.refcache.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Bad and unusual requests, which a generator of sensible ones would never make. */
final class OddRequests {
  private final List<String> lines;
  private final Choices choose;

  OddRequests(Choices choose) {
    this.choose = choose;
    try {
      lines =
          Files.readAllLines(Path.of("odd-requests.txt")).stream()
              .filter(line -> !line.isBlank() && !line.startsWith("#"))
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int size() {
    return lines.size();
  }

  Request get(int index) {
    String[] parts =
        lines
            .get(index)
            .replace("$COMMIT", "trees/main@$TIP/history/commit")
            .replace("$META", "'commitMeta':{'message':'odd'}")
            .replace(
                "$PUT",
                "{'type':'PUT','key':{'elements':['odd" + choose.serial() + "']},'content':$TABLE}")
            .replace(
                "$TABLE",
                "{'type':'ICEBERG_TABLE','metadataLocation':'x','snapshotId':1,'schemaId':1,'specId':1,'sortOrderId':1}")
            .replace("$TIP", choose.mainTip())
            .replace("$EMPTY", Server.EMPTY)
            .replace("$UNKNOWN", Choices.UNKNOWN_HASH)
            .replace("$LONG", "k".repeat(501))
            .replace('\'', '"')
            .split(" ", 3);
    return new Request("odd request", parts[0], parts[1], parts.length > 2 ? parts[2] : "");
  }
}
