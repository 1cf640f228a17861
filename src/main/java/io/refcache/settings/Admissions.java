package io.refcache.settings;

import java.util.List;

/**
 * The settings that let somebody in. They are read apart from the rest, because taking one away
 * must work whatever else is wrong.
 *
 * @param accessIsSound false if a file is damaged, or a setting of sign-in or the rules is wrong
 */
public record Admissions(AccessSettings access, boolean accessIsSound, List<String> peerTokens) {
  static Admissions in(SettingsSources sources) {
    var reader = new SettingsReader(sources.builder().build());
    AccessSettings access = AccessSettings.read(reader);
    AccessChecks.check(reader, access);
    UnknownNames.checkAccess(reader);
    boolean sound = sources.areWhole() && !reader.hasProblems();
    return new Admissions(access, sound, PeerSettings.readTokens(reader));
  }

  /** Without the tokens. */
  @Override
  public String toString() {
    return "Admissions[" + access + "]";
  }
}
