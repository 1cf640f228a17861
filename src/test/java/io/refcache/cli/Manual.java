package io.refcache.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The manual's code blocks, for tests that run them. */
final class Manual {
  private Manual() {}

  static List<String> blocks(String page, String heading) throws IOException {
    String section =
        Files.readString(Path.of(page)).split("## " + heading + "\n", 2)[1].split("\n## ", 2)[0];
    return Pattern.compile("(?s)```\\w+\n(.*?)```")
        .matcher(section)
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
