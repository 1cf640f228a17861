package io.refcache.settings.files;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Characters that a program reads, but that whoever typed or pasted the text did not see. */
public final class HiddenCharacters {
  private static final int UNDECODED = 0xFFFD;

  /** Some scripts need joiners, so those count only after ASCII. */
  private static final Pattern HIDDEN =
      Pattern.compile(
          "[\\p{Cf}\\p{Cc}\\p{Zl}\\p{Zp}\\xA0\\x{2007}\\x{202F}\\x{FFFD}&&[^\\t\\n\\r\\x{200C}\\x{200D}]]"
              + "|(?<!\\P{ASCII})[\\x{200C}\\x{200D}]");

  private HiddenCharacters() {}

  /** Names the first one in {@code text}, and the remedy. */
  public static Optional<String> in(String text) {
    Matcher hidden = HIDDEN.matcher(text);
    if (!hidden.find()) {
      return Optional.empty();
    }
    int character = hidden.group().codePointAt(0);
    return Optional.of(
        character == UNDECODED
            ? "has a character that was not read as UTF-8; save a file as UTF-8, and for a"
                + " variable set LC_ALL=C.UTF-8"
            : "has the invisible character U+%04X (%s); type it again"
                .formatted(character, Character.getName(character)));
  }
}
