package io.refcache.api.iceberg;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.ChargedBuffer;
import io.refcache.api.http.Paging;
import io.refcache.model.Hash;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.projectnessie.model.ContentKey;

/** One page of namespaces, or of tables or views. */
final class Listing implements BodyWriter {
  /** Where a later page begins. It stays on the first page's commit, on any node. */
  record Position(Hash commit, String name) {
    static Position parse(String text) {
      String[] parts = text.split(":", 2);
      checkArgument(parts.length == 2 && parts[0].matches("[0-9a-f]{16,64}"));
      return new Position(Hash.parse(parts[0]), ContentKey.of(parts[1]).getName());
    }

    String token() {
      return Paging.token(commit + ":" + name);
    }
  }

  private final boolean ofNamespaces;
  private final Hash commit;
  private final Iterator<ContentKey> keys;
  private final long size;
  private long count;

  Listing(boolean ofNamespaces, Hash commit, Iterator<ContentKey> keys, long size) {
    this.ofNamespaces = ofNamespaces;
    this.commit = commit;
    this.keys = keys;
    this.size = size;
  }

  @Override
  public boolean writeNext(ChargedBuffer out) {
    var text =
        new StringBuilder(
            count > 0 ? "" : ofNamespaces ? "{\"namespaces\":[" : "{\"identifiers\":[");
    while (text.length() < PIECE_BYTES && count < size && keys.hasNext()) {
      List<String> elements = keys.next().getElements();
      int last = elements.size() - 1;
      text.append(count++ > 0 ? "," : "")
          .append(
              IcebergJson.text(
                  ofNamespaces
                      ? elements
                      : new TreeMap<>(
                          Map.of(
                              "namespace",
                              elements.subList(0, last),
                              "name",
                              elements.get(last)))));
    }
    boolean more = count < size && keys.hasNext();
    if (!more) {
      text.append("],\"next-page-token\":")
          .append(
              keys.hasNext()
                  ? '"' + new Position(commit, keys.next().getName()).token() + '"'
                  : "null")
          .append('}');
    }
    out.write(text.toString().getBytes(UTF_8));
    return more;
  }
}
