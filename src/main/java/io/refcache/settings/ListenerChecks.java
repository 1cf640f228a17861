package io.refcache.settings;

import static io.refcache.settings.AccessSettings.SIGN_IN;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;

/** Checks the ports: who can reach them, and the settings that Quarkus names no cause for. */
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
      String host = listener + ".host";
      if (reader.lookUp(SIGN_IN) == null
          && (reader.isEmpty(host)
              || Boolean.FALSE.equals(reader.parse(host, ListenerChecks::isLoopback)))) {
        reader.problem(
            host,
            ("opens a port beyond loopback; write %1$s=true, or %1$s=false to let in whoever"
                    + " reaches it (as a variable, %2$s)")
                .formatted(SIGN_IN, UnknownNames.asVariable(SIGN_IN)));
      }
    }
  }

  private static boolean isLoopback(String host) {
    try {
      return InetAddress.getByName(host).isLoopbackAddress();
    } catch (UnknownHostException e) {
      throw Parsers.expected("an address or a name of this machine", host);
    }
  }
}
