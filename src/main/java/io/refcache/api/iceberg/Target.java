package io.refcache.api.iceberg;

import io.refcache.catalog.reads.Revision;
import io.refcache.iceberg.format.BadInput;
import java.util.ArrayList;
import java.util.List;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.TableReference;

/**
 * A table or view on a ref. Its name may choose the ref, as in {@code orders@dev} or {@code
 * orders#<hash>}.
 */
record Target(Revision revision, ContentKey key) {
  static Target of(Revision ofPrefix, List<String> namespace, String name, String defaultBranch) {
    if (name.indexOf('@') < 0 && name.indexOf('#') < 0) {
      return new Target(ofPrefix, key(namespace, name));
    }
    TableReference parsed = BadInput.refusing(() -> TableReference.parse(name));
    String commit = parsed.hasTimestamp() ? "*" + parsed.getTimestamp() : parsed.getHash();
    return new Target(
        Revision.of(
            parsed.hasReference() ? parsed.getReference() : ofPrefix.name(), commit, defaultBranch),
        key(namespace, parsed.getName()));
  }

  static ContentKey key(List<String> elements) {
    return BadInput.refusing(() -> ContentKey.of(elements));
  }

  private static ContentKey key(List<String> namespace, String name) {
    List<String> elements = new ArrayList<>(namespace);
    elements.add(name);
    return key(elements);
  }
}
