package io.refcache.tools;

import io.refcache.store.ConfigStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Copies repository configuration, but overwrites none: it governs the deletion of table files. */
public final class ConfigCopy {
  private ConfigCopy() {}

  /** Returns the types that exist here with another document. */
  public static List<String> addMissing(ConfigStore configs, Map<String, String> documents) {
    Map<String, String> present = configs.all();
    var differing = new ArrayList<String>();
    documents.forEach(
        (type, document) -> {
          if (!present.containsKey(type)) {
            configs.put(type, document);
          } else if (!document.equals(present.get(type))) {
            differing.add(type);
          }
        });
    return differing;
  }
}
