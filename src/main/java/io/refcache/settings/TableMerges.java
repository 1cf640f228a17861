package io.refcache.settings;

import java.util.stream.Stream;

/** How far a merge goes in combining two sides' changes to one table. */
public enum TableMerges {
  OFF,
  SAFE,
  /** Also deletes and updates of different files, as snapshot isolation allows. */
  SNAPSHOT;

  /** Of the setting, and of the table property that overrides it. */
  public static final String NAME = "refcache.merge.tables";

  public static TableMerges parse(String text) {
    return Stream.of(values())
        .filter(each -> each.name().equalsIgnoreCase(text.strip()))
        .findAny()
        .orElseThrow(() -> Parsers.expected("safe, off or snapshot", text));
  }
}
