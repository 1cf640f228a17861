package io.refcache.access;

import io.refcache.access.policy.Grant;
import io.refcache.access.policy.Rights;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * A caller with an identity. Grants and rules each allow by themselves: a permission from the one
 * completes none from the other.
 *
 * @param rules null if there are none
 * @param limited false if every caller may do everything with the catalog
 * @param isCreator whether this caller created a ref
 * @param check whether it is still current, given its view
 */
public record RuledCaller(
    Identity identity,
    @Nullable Rules rules,
    Rights rights,
    boolean limited,
    String view,
    Api api,
    boolean inMerge,
    Predicate<String> isCreator,
    Predicate<String> check)
    implements Caller {
  RuledCaller(
      Identity identity,
      @Nullable Rules rules,
      Rights rights,
      boolean limited,
      Predicate<String> isCreator,
      Predicate<String> check) {
    this(
        identity,
        rules,
        rights,
        limited,
        (rules != null ? rules.viewOf(identity) : limited ? "granted " : "") + rights.view(),
        Api.NESSIE_V2,
        false,
        isCreator,
        check);
  }

  @Override
  public RuledCaller using(Api other) {
    return other.equals(api)
        ? this
        : new RuledCaller(identity, rules, rights, limited, view, other, inMerge, isCreator, check);
  }

  @Override
  public RuledCaller merging() {
    return new RuledCaller(identity, rules, rights, limited, view, api, true, isCreator, check);
  }

  @Override
  public String principal() {
    return identity.name();
  }

  @Override
  public boolean isCurrent() {
    return check.test(view);
  }

  @Override
  public boolean isLimited() {
    return limited;
  }

  @Override
  public boolean isLimitedByRef() {
    return rights.tellRefsApart() || (rules != null && rules.tellRefsApart());
  }

  @Override
  public boolean mayEverywhere(Permission permission) {
    return !limited
        || rights.isAdministrator()
        || rights.allowEverywhere(permission)
        || (rules != null
            && rules.allowEverywhere(identity, permission.name(), api)
            && (!rights.hasGrants()
                || rules.allowEverywhere(identity, Permission.VIEW_REFERENCE.name(), api)));
  }

  @Override
  public boolean may(Action action) {
    return basisOf(action) != null;
  }

  /** By the built-in role, or by a rule. */
  public boolean isAdministrator() {
    return may(new Action(Permission.MANAGE_ACCESS, ""));
  }

  /** What allows an action, for people. Empty if nothing does. */
  public Optional<String> explain(Action action) {
    return Optional.ofNullable(basisOf(action))
        .map(
            basis ->
                basis instanceof Grant
                    ? "the grant " + basis
                    : basis instanceof Rule rule ? rule.describe() : basis.toString());
  }

  private record Rule(String name) {
    /** Without the server's file, which is none of the caller's business. */
    String describe() {
      return "the rule " + name.replaceFirst("(?i).*authorization.rules.", "");
    }
  }

  private @Nullable Object basisOf(Action action) {
    if (rights.isAdministrator()) {
      return "the role " + Rights.ADMINISTRATOR;
    }
    if (!limited) {
      return action.permission() == Permission.MANAGE_ACCESS
          ? null
          : "signing in, since authorization is off";
    }
    Grant grant = rights.hasGrants() ? rights.allowing(action, inMerge, isCreator) : null;
    if (grant != null) {
      return grant;
    }
    String rule = ruleFor(action);
    return rule != null && (!rights.hasGrants() || rulesLeadTo(action)) ? new Rule(rule) : null;
  }

  /**
   * A rule for keys may count on another that keeps the caller off the ref, which a grant now
   * opens.
   */
  private boolean rulesLeadTo(Action action) {
    Predicate<Permission> onRef =
        permission -> ruleFor(new Action(permission, action.ref())) != null;
    return switch (action.permission()) {
      case CREATE_ENTITY, UPDATE_ENTITY, DELETE_ENTITY ->
          onRef.test(Permission.VIEW_REFERENCE)
              && (onRef.test(Permission.COMMIT_CHANGE_AGAINST_REFERENCE)
                  || (inMerge && onRef.test(Permission.MERGE_INTO_REFERENCE)));
      case VIEW_REFERENCE, CREATE_REFERENCE -> true;
      default -> action.ref().isEmpty() || onRef.test(Permission.VIEW_REFERENCE);
    };
  }

  private @Nullable String ruleFor(Action action) {
    ContentKey key = action.key();
    Content.Type type = action.contentType();
    return rules == null
        ? null
        : rules.allowing(
            identity,
            new Question(
                action.permission().name(),
                action.ref(),
                key == null ? "" : key.toPathString(),
                type == null ? "" : type.name(),
                api));
  }
}
