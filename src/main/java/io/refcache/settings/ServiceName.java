package io.refcache.settings;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A DNS name or an address at which management ports are found. */
public record ServiceName(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile(
          "=?\\s*(?:(?:(?<name>[\\w.-]+)|\\[(?<bracketed>[\\p{XDigit}:.]+)])(?::(?<port>\\d{1,5}))?"
              + "|(?<bare>\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*))");

  static ServiceName parse(String text, int defaultPort) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      throw Parsers.expected("a name or address, then :port if needed ([::1]:9000 for IPv6)", text);
    }
    String host = form.group("name");
    if (host == null) {
      host = form.group("bracketed") != null ? form.group("bracketed") : form.group("bare");
    }
    String port = form.group("port");
    return new ServiceName(
        host, port == null ? defaultPort : Parsers.integer(1, 65535).apply(port));
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
