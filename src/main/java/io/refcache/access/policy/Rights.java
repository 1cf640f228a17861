package io.refcache.access.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.access.Action;
import io.refcache.access.Permission;
import io.refcache.access.policy.Grant.Level;
import io.refcache.model.Hash;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.Detached;

/**
 * What the grants of one policy allow some roles. docs/reference/permissions.md says it in words.
 */
public final class Rights {
  /** Built in. It may do everything, also on a protected branch. */
  public static final String ADMINISTRATOR = "refcache-admin";

  public static final Rights NONE = new Rights(false, List.of(), List.of(), List.of(), "");

  private final boolean administrator;
  private final List<RoleGrants> roles;
  private final List<Branches> protectedBranches;
  private final String defaultBranch;

  /** The grants of all roles that name their branches. */
  private final List<Grant> onSomeRefs;

  private final List<Grant> owned;

  Rights(
      boolean administrator,
      List<RoleGrants> roles,
      List<Branches> protectedBranches,
      List<Grant> onSomeRefs,
      String defaultBranch) {
    this.onSomeRefs = onSomeRefs;
    this.administrator = administrator;
    this.roles = roles;
    this.protectedBranches = protectedBranches;
    this.defaultBranch = defaultBranch;
    this.owned = roles.stream().flatMap(role -> role.owned.stream()).toList();
  }

  public boolean isAdministrator() {
    return administrator;
  }

  public boolean hasGrants() {
    return !roles.isEmpty();
  }

  public List<Grant> grants() {
    return roles.stream().flatMap(role -> role.all.stream()).toList();
  }

  /** Equal for equal rights, on every node. Empty for none. */
  public String view() {
    if (administrator || roles.isEmpty()) {
      return administrator ? ADMINISTRATOR : "";
    }
    String text =
        roles.stream().map(role -> role.digest).toList() + defaultBranch + protectedBranches;
    return Hash.digest(text.getBytes(UTF_8)).toString().substring(0, 32);
  }

  public boolean tellRefsApart() {
    return !administrator && roles.stream().anyMatch(role -> role.tellsRefsApart);
  }

  /**
   * The grant that allows an action, or null.
   *
   * @param merging the action is part of a merge
   * @param isCreator is asked only before a ref is reset or deleted
   */
  public @Nullable Grant allowing(Action action, boolean merging, Predicate<String> isCreator) {
    String ref = action.ref();
    Scope key = action.key() == null ? Scope.ALL : Scope.of(action.key());
    return switch (action.permission()) {
      case VIEW_REFERENCE, READ_ENTRIES, LIST_COMMIT_LOG -> find(role -> role.on(ref, Level.READ));
      case READ_ENTITY_VALUE -> find(role -> role.covering(key, ref, Level.READ));
      case READ_CONTENT_KEY -> {
        Grant covering = find(role -> role.covering(key, ref, Level.READ));
        yield covering == null && Content.Type.NAMESPACE.equals(action.contentType())
            ? find(role -> role.leadingTo(key, ref))
            : covering;
      }
      case MERGE_INTO_REFERENCE -> find(role -> role.on(ref, Level.WRITE));
      case CREATE_REFERENCE ->
          isProtected(ref) || isReserved(ref) ? null : find(role -> role.on(ref, Level.WRITE));
      case COMMIT_CHANGE_AGAINST_REFERENCE ->
          isProtected(ref) ? null : find(role -> role.on(ref, Level.WRITE));
      // Else a rule that allows commits for other tables would open these.
      case CREATE_ENTITY, UPDATE_ENTITY, DELETE_ENTITY ->
          isProtected(ref) && !merging ? null : find(role -> role.covering(key, ref, Level.WRITE));
      case ASSIGN_REFERENCE_TO_HASH ->
          isProtected(ref) || isReserved(ref) ? null : owning(ref, isCreator);
      case DELETE_REFERENCE -> isProtected(ref) ? null : owning(ref, isCreator);
      case READ_REPOSITORY_CONFIG, UPDATE_REPOSITORY_CONFIG, REGISTER_TABLE, MANAGE_ACCESS -> null;
    };
  }

  /** Whether grants give a permission of {@link #allowing} for every key on every ref. */
  public boolean allowEverywhere(Permission permission) {
    boolean reads =
        permission == Permission.VIEW_REFERENCE || permission == Permission.READ_ENTITY_VALUE;
    boolean writes =
        permission == Permission.COMMIT_CHANGE_AGAINST_REFERENCE
            || permission == Permission.UPDATE_ENTITY;
    return (reads || (writes && protectedBranches.isEmpty()))
        && find(
                role ->
                    role.covering(Scope.ALL, Detached.REF_NAME, reads ? Level.READ : Level.WRITE))
            != null;
  }

  /** The grant of one's own by which another may be given or taken, or null. */
  public @Nullable Grant delegating(Grant other) {
    // To own a pattern is to reset its branches, which hold other namespaces too.
    boolean movesRefs = other.level() == Level.OWN && other.branches().namesSome();
    return owned.stream()
        .filter(
            own ->
                own.namespace().contains(other.namespace())
                    && own.branches().contains(other.branches()))
        .filter(own -> !movesRefs || ownsItsBranches(own))
        .findFirst()
        .orElse(null);
  }

  /** What they would be if no branch were protected or reserved. */
  public Rights unprotected() {
    return new Rights(administrator, roles, List.of(), List.of(), defaultBranch);
  }

  public boolean isProtected(String ref) {
    return protectedBranches.stream().anyMatch(each -> each.matches(ref));
  }

  /**
   * A reset or a deletion undoes what others did in other namespaces, so a right to write is not
   * enough.
   */
  private @Nullable Grant owning(String ref, Predicate<String> isCreator) {
    boolean isDefault = ref.equals(defaultBranch);
    for (Grant own : owned) {
      if (own.branches().matches(ref)
          && ownsItsBranches(own)
          && (!isDefault || own.namespace().equals(Scope.ALL))) {
        return own;
      }
    }
    Grant writing = isDefault ? null : find(role -> role.on(ref, Level.WRITE));
    return writing != null && isCreator.test(ref) ? writing : null;
  }

  /**
   * Whoever points such a ref at a commit decides what others may read, in a namespace that is not
   * theirs.
   */
  public boolean isReserved(String ref) {
    return grants().stream()
            .noneMatch(
                own ->
                    own.level() != Level.READ
                        && !own.branches().equals(Branches.ALL)
                        && own.branches().matches(ref))
        && onSomeRefs.stream()
            .anyMatch(
                other ->
                    other.branches().matches(ref)
                        && find(role -> role.covering(other.namespace(), ref, Level.WRITE))
                            == null);
  }

  private static boolean ownsItsBranches(Grant own) {
    return own.namespace().equals(Scope.ALL) || own.branches().namesSome();
  }

  private @Nullable Grant find(Function<RoleGrants, @Nullable Grant> question) {
    for (RoleGrants role : roles) {
      Grant found = question.apply(role);
      if (found != null) {
        return found;
      }
    }
    return null;
  }
}
