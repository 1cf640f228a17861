package io.refcache.api.serving;

import com.google.common.base.Splitter;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.model.Hash;
import io.refcache.repository.Repository;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import org.projectnessie.model.CommitMeta;

/**
 * Keeps the names of hidden keys out of commit messages. The server and most clients name the
 * tables that a commit changes, so a line that names one which the caller may not list is left out.
 */
public final class CommitMessages {
  private static final String HIDDEN = "Changes what you may not see";

  private CommitMessages() {}

  /** {@code meta} is that of a commit of {@code ref}, with its hash. */
  public static CommitMeta shown(
      Repository repository, Caller caller, String ref, CommitMeta meta) {
    if (!caller.isLimited() || meta.getHash() == null) {
      return meta;
    }
    String message = meta.getMessage();
    var hidden = new BitSet();
    repository.forEachOperation(
        Hash.parse(meta.getHash()),
        (key, type) -> {
          String name = String.join(".", key.getElements());
          if (message.contains(name)
              && !caller.may(new Action(Permission.READ_CONTENT_KEY, ref, key, type))) {
            Pattern.compile("(?<![\\w.])" + Pattern.quote(name) + "(?!\\w|\\.\\w)")
                .matcher(message)
                .results()
                .forEach(found -> hidden.set(found.start()));
          }
        });
    if (hidden.isEmpty()) {
      return meta;
    }
    List<String> lines = new ArrayList<>();
    int start = 0;
    for (String line : Splitter.on('\n').split(message)) {
      if (hidden.get(start, start + line.length()).isEmpty()) {
        lines.add(line);
      } else if (lines.isEmpty()) {
        lines.add(HIDDEN);
      }
      start += line.length() + 1;
    }
    return meta.toBuilder().message(String.join("\n", lines).stripTrailing()).build();
  }
}
