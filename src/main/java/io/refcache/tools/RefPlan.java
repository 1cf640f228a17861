package io.refcache.tools;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import io.refcache.cluster.node.Stores;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.Ref;
import io.refcache.model.RefQuery;
import io.refcache.model.RefType;
import io.refcache.model.RefUpdate;
import io.refcache.tools.ImportReport.Difference;
import io.refcache.tools.ImportReport.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes the refs here follow those of a source, but for those that someone has changed here. */
public final class RefPlan {
  private final Stores stores;
  private final Map<String, NamedTip> source;
  private final Map<String, Ref> here;
  private final Map<String, NamedTip> imported;
  private final Set<Hash> incomplete;
  private final Predicate<String> deletedAtSource;
  private final List<RefUpdate> updates = new ArrayList<>();
  private final Map<String, Difference> differences = new TreeMap<>();
  private int changed;

  /**
   * @param imported what earlier imports from this source did
   * @param incomplete tips whose contents here are not the source's. No ref is moved to one.
   * @param deletedAtSource is asked of a ref that the source no longer lists, as it may be hidden
   */
  public RefPlan(
      Stores stores,
      List<NamedTip> source,
      List<NamedTip> imported,
      Set<Hash> incomplete,
      Predicate<String> deletedAtSource) {
    this.deletedAtSource = deletedAtSource;
    this.incomplete = incomplete;
    this.stores = stores;
    this.source = source.stream().collect(toMap(NamedTip::name, identity()));
    this.here =
        stores.refs().list(RefQuery.ALL).refs().stream().collect(toMap(Ref::name, identity()));
    this.imported = imported.stream().collect(toMap(NamedTip::name, identity()));
    var names = new TreeSet<>(this.source.keySet());
    names.addAll(this.imported.keySet());
    names.forEach(this::decide);
  }

  /**
   * The source's refs that are, or are to be, the same here, and were not so after the last run.
   */
  public List<NamedTip> arriving() {
    return source.values().stream()
        .filter(ref -> !differences.containsKey(ref.name()) && !wasImported(ref))
        .toList();
  }

  /** The names that were imported once, and are, or are to be, on neither side. */
  public List<String> gone() {
    return imported.keySet().stream()
        .filter(name -> !source.containsKey(name) && !differences.containsKey(name))
        .toList();
  }

  public void apply(Progress progress) {
    Set<String> refused = new RefChanges(stores.refs()).apply(updates, progress);
    changed = updates.size() - refused.size();
    for (String name : refused) {
      note(name, Reason.CONFLICT, source.get(name));
    }
  }

  /** Notes the refs that the source has changed since the plan was made. */
  public void compareWith(List<NamedTip> sourceNow) {
    Map<String, NamedTip> now = sourceNow.stream().collect(toMap(NamedTip::name, identity()));
    var names = new TreeSet<>(source.keySet());
    names.addAll(now.keySet());
    for (String name : names) {
      if (!Objects.equals(source.get(name), now.get(name))) {
        Difference known = differences.get(name);
        if (known == null) {
          note(name, Reason.CHANGED_AT_SOURCE, now.get(name));
        } else if (known.reason() == Reason.CHANGED_HERE) {
          note(name, Reason.CONFLICT, now.get(name));
        }
      }
    }
  }

  private void note(String name, Reason reason, @Nullable NamedTip theirs) {
    Hash tipHere = stores.refs().find(name).map(Ref::tip).orElse(null);
    differences.put(
        name, new Difference(name, reason, theirs == null ? null : theirs.tip(), tipHere));
  }

  public ImportReport report(long commits, long repaired, List<String> keptConfigs) {
    return new ImportReport(
        commits, repaired, source.size(), changed, List.copyOf(differences.values()), keptConfigs);
  }

  private void decide(String name) {
    NamedTip theirs = source.get(name);
    Ref ours = here.get(name);
    if (theirs != null && incomplete.contains(theirs.tip())) {
      note(name, Reason.CONTENTS_DIFFER, theirs);
      return;
    }
    if (Objects.equals(theirs, ours == null ? null : NamedTip.of(ours))) {
      return;
    }
    boolean losesDefaultBranch =
        isDefaultBranch(name) && (theirs == null || theirs.type() != RefType.BRANCH);
    if (losesDefaultBranch || !isAsImported(name, ours)) {
      boolean sourceRests = theirs != null && wasImported(theirs);
      note(name, sourceRests ? Reason.CHANGED_HERE : Reason.CONFLICT, theirs);
    } else if (theirs == null && !deletedAtSource.test(name)) {
      note(name, Reason.HIDDEN, null);
    } else if (theirs == null) {
      updates.add(RefUpdate.delete(Objects.requireNonNull(ours)));
    } else {
      updates.add(new RefUpdate(name, ours, theirs.type(), theirs.tip()));
    }
  }

  private boolean isAsImported(String name, @Nullable Ref ours) {
    if (imported.containsKey(name)) {
      return ours != null && wasImported(NamedTip.of(ours));
    }
    return ours == null || (isDefaultBranch(name) && ours.tip().isEmpty());
  }

  private boolean wasImported(NamedTip ref) {
    return ref.equals(imported.get(ref.name()));
  }

  private boolean isDefaultBranch(String name) {
    return name.equals(stores.description().defaultBranch());
  }
}
