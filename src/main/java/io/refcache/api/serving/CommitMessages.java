package io.refcache.api.serving;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.catalog.NamedKeys;
import io.refcache.catalog.Repository;
import io.refcache.iceberg.format.Names;
import io.refcache.model.Hash;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;

/**
 * Keeps the names of hidden keys and refs out of commit messages. The server and most clients name
 * the tables that a commit changes, so a line that names one which the caller may not list is left
 * out.
 */
public final class CommitMessages {
  private static final String HIDDEN = "Changes what you may not see";
  private static final Pattern START = Pattern.compile("(?<![\\w.])");
  private static final Pattern GOES_ON = Pattern.compile("\\.?\\w");

  /** Of a merge's default message, which a revert or a transplant may quote. */
  private static final Pattern MERGED =
      Pattern.compile("Merged (\\S+)( at \\p{XDigit}+ into )(\\S+)(?= at \\p{XDigit})");

  private CommitMessages() {}

  /** {@code meta} is that of a commit of {@code ref}, with its hash. */
  public static CommitMeta shown(
      Repository repository, Caller caller, String ref, CommitMeta meta) {
    if (!caller.isLimited() || meta.getHash() == null) {
      return meta;
    }
    MemoryAccount memory = MemoryAccount.current();
    try (var searching = memory.scope()) {
      NavigableSet<String> hidden = new TreeSet<>();
      repository.forEachNamedKey(
          Hash.parse(meta.getHash()),
          (key, type) -> {
            if (!caller.may(new Action(Permission.READ_CONTENT_KEY, ref, key, type))) {
              String name = Names.of(key);
              memory.charge(96 + 2L * name.length());
              hidden.add(name);
            }
          });
      String message = hidden.isEmpty() ? meta.getMessage() : without(hidden, meta.getMessage());
      return NamedKeys.withoutNote(meta).toBuilder()
          .message(withoutHiddenRefs(caller, message))
          .build();
    }
  }

  private static String withoutHiddenRefs(Caller caller, String message) {
    UnaryOperator<String> shown =
        name ->
            name.equals(Detached.REF_NAME)
                    || caller.may(new Action(Permission.VIEW_REFERENCE, name))
                ? name
                : "(hidden)";
    return MERGED
        .matcher(message)
        .replaceAll(
            merge ->
                Matcher.quoteReplacement(
                    "Merged "
                        + shown.apply(merge.group(1))
                        + merge.group(2)
                        + shown.apply(merge.group(3))));
  }

  static String without(NavigableSet<String> hidden, String message) {
    List<String> lines = new ArrayList<>();
    boolean changed = false;
    for (String line : Splitter.on('\n').split(message)) {
      if (START.matcher(line).results().noneMatch(at -> names(hidden, line, at.start()))) {
        lines.add(line);
      } else {
        changed = true;
        if (lines.isEmpty()) {
          lines.add(HIDDEN);
        }
      }
    }
    return changed ? String.join("\n", lines).stripTrailing() : message;
  }

  /** Goes from the longest name that could stand there to shorter ones, and skips all others. */
  private static boolean names(NavigableSet<String> hidden, String line, int start) {
    String text =
        line.substring(
            start,
            Math.min(line.length(), start + ContentKey.MAX_LENGTH + ContentKey.MAX_ELEMENTS));
    for (String name = hidden.floor(text); name != null; ) {
      if (!text.startsWith(name)) {
        name = hidden.floor(Strings.commonPrefix(text, name));
      } else if (GOES_ON.matcher(line).region(start + name.length(), line.length()).lookingAt()) {
        name = hidden.lower(name);
      } else {
        return true;
      }
    }
    return false;
  }
}
