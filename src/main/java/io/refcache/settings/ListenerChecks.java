package io.refcache.settings;

import java.util.List;

/** Checks settings that Quarkus reads, but whose names it leaves out when they are wrong. */
final class ListenerChecks {
  private static final List<String> TLS_FILES =
      List.of("files", "key-files", "key-store-file", "trust-store-file", "trust-store-files");

  private ListenerChecks() {}

  static void check(SettingsReader reader) {
    for (String port : List.of("quarkus.http.port", "quarkus.http.ssl-port")) {
      // To Quarkus, -1 is no port.
      reader.parse(port, text -> text.equals("-1") ? -1 : Parsers.integer(0, 65535).apply(text));
    }
    for (String listener : List.of("quarkus.http", "quarkus.management")) {
      for (String files : TLS_FILES) {
        reader.parse(
            listener + ".ssl.certificate." + files,
            text -> Parsers.list(text).stream().map(Parsers::readableFile).toList());
      }
    }
  }
}
