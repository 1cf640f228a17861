package io.refcache.access.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.access.policy.Grant.Level;
import io.refcache.model.Hash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Detached;

/** One role's grants, arranged so that a question costs the same however many there are. */
final class RoleGrants {
  /** For each set of branches, the highest of some grants. */
  private static final class ByBranch {
    final Map<String, Grant> named = new HashMap<>();
    final Map<Branches, Grant> starred = new HashMap<>();

    void add(Branches branches, Grant grant) {
      if (branches.hasStar()) {
        starred.merge(branches, grant, RoleGrants::higher);
      } else {
        named.merge(branches.pattern(), grant, RoleGrants::higher);
      }
    }

    @Nullable Grant find(String ref, Level level) {
      Grant exact = named.get(ref);
      if (exact != null && exact.level().includes(level)) {
        return exact;
      }
      for (var each : starred.entrySet()) {
        if (each.getValue().level().includes(level) && each.getKey().matches(ref)) {
          return each.getValue();
        }
      }
      return null;
    }
  }

  final List<Grant> all;
  final List<Grant> owned;
  final String digest;

  /** Whether it may read something on one branch, and not on another. */
  final boolean tellsRefsApart;

  private final ByBranch anywhere = new ByBranch();
  private final Map<Scope, ByBranch> within = new HashMap<>();
  private final Map<Scope, ByBranch> below = new HashMap<>();

  RoleGrants(List<Grant> grants, String defaultBranch) {
    all = grants;
    owned = grants.stream().filter(grant -> grant.level() == Level.OWN).toList();
    for (Grant grant : grants) {
      add(grant);
      // Branches that do not exist yet are made from the default one, and refreshed from it.
      if (grant.level() != Level.READ && grant.branches().namesSome()) {
        add(new Grant(grant.role(), Level.READ, grant.namespace(), new Branches(defaultBranch)));
      }
    }
    tellsRefsApart =
        grants.stream()
            .anyMatch(grant -> covering(grant.namespace(), Detached.REF_NAME, Level.READ) == null);
    digest = Hash.digest(Document.EMPTY.withGrants(grants).text().getBytes(UTF_8)).toString();
  }

  /** A grant for any namespace. */
  @Nullable Grant on(String ref, Level level) {
    return anywhere.find(ref, level);
  }

  @Nullable Grant covering(Scope key, String ref, Level level) {
    for (Scope each : key.outwards()) {
      ByBranch grants = within.get(each);
      Grant found = grants == null ? null : grants.find(ref, level);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** A grant for something in this namespace. */
  @Nullable Grant leadingTo(Scope namespace, String ref) {
    ByBranch grants = below.get(namespace);
    return grants == null ? null : grants.find(ref, Level.READ);
  }

  private void add(Grant grant) {
    anywhere.add(grant.branches(), grant);
    within
        .computeIfAbsent(grant.namespace(), unused -> new ByBranch())
        .add(grant.branches(), grant);
    grant.namespace().outwards().stream()
        .skip(1)
        .forEach(
            parent ->
                below
                    .computeIfAbsent(parent, unused -> new ByBranch())
                    .add(grant.branches(), grant));
  }

  private static Grant higher(Grant one, Grant other) {
    return one.level().includes(other.level()) ? one : other;
  }
}
