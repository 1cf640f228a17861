package io.refcache.api.access;

import static io.refcache.access.Permission.ASSIGN_REFERENCE_TO_HASH;
import static io.refcache.access.Permission.COMMIT_CHANGE_AGAINST_REFERENCE;
import static io.refcache.access.Permission.CREATE_ENTITY;
import static io.refcache.access.Permission.CREATE_REFERENCE;
import static io.refcache.access.Permission.DELETE_ENTITY;
import static io.refcache.access.Permission.DELETE_REFERENCE;
import static io.refcache.access.Permission.MANAGE_ACCESS;
import static io.refcache.access.Permission.MERGE_INTO_REFERENCE;
import static io.refcache.access.Permission.READ_ENTITY_VALUE;
import static io.refcache.access.Permission.UPDATE_ENTITY;
import static io.refcache.access.Permission.VIEW_REFERENCE;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.refcache.access.Action;
import io.refcache.access.Api;
import io.refcache.access.Identity;
import io.refcache.access.Permission;
import io.refcache.access.RuledCaller;
import io.refcache.access.SignIn;
import io.refcache.access.policy.Branches;
import io.refcache.access.policy.Grant;
import io.refcache.access.policy.Policy;
import io.refcache.access.policy.Scope;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.Revisions;
import io.refcache.catalog.reads.Revision;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/** Says who may do what, from one policy and the rules. */
@Singleton
record AccessAnswers(SignIn signIn, Revisions revisions) {
  private static final String ACTIONS =
      "read, write, create, drop, merge, own, create-branch, reset-branch, delete-branch or administer";

  /** {@code limited} is false where all who sign in may do everything with the catalog. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Who(
      String name,
      List<String> roles,
      boolean hasKey,
      @Nullable String expiresAt,
      boolean administrator,
      boolean limited,
      boolean rules,
      List<GrantBody> grants) {}

  record Check(String needs, boolean allowed, String because) {}

  record Verdict(boolean allowed, List<Check> checks) {}

  record Tie(String namespace, String warehouse) {}

  record Listing(List<GrantBody> grants, List<String> protectedBranches, List<Tie> ties) {}

  Who whoami(RuledCaller caller, Policy policy, Query query) {
    RuledCaller subject = subject(caller, policy, query);
    Identity who = subject.identity();
    return new Who(
        who.name(),
        who.roles(),
        who.hasKey(),
        who.expiry().equals(Identity.NEVER) ? null : who.expiry().toString(),
        subject.isAdministrator(),
        subject.limited(),
        subject.rules() != null,
        sorted(subject.rights().grants().stream()));
  }

  /** The caller's own grants, and those that they could revoke. */
  Listing grants(RuledCaller caller, Policy policy, Query query) {
    boolean all = caller.isAdministrator();
    List<String> roles = query.all("role").stream().map(Grant::parseRole).toList();
    Scope within = Scope.parse(requireNonNullElse(query.get("namespace"), "*"));
    List<Grant> own = caller.rights().grants();
    return new Listing(
        sorted(
            policy.document().grants().stream()
                .filter(
                    grant ->
                        (roles.isEmpty() || roles.contains(grant.role()))
                            && within.meets(grant.namespace()))
                .filter(
                    grant ->
                        all
                            || caller.identity().roles().contains(grant.role())
                            || caller.rights().delegating(grant) != null)),
        policy.document().protectedBranches().stream()
            .map(Branches::pattern)
            .filter(name -> all || caller.may(new Action(VIEW_REFERENCE, name)))
            .sorted()
            .toList(),
        policy.document().ties().stream()
            .filter(
                tie ->
                    within.meets(tie.namespace())
                        && (all
                            || own.stream()
                                .anyMatch(grant -> grant.namespace().meets(tie.namespace()))))
            .map(tie -> new Tie(tie.namespace().toString(), tie.warehouse()))
            .toList());
  }

  Verdict canI(RuledCaller caller, Policy policy, Query query) {
    RuledCaller subject = subject(caller, policy, query);
    String action = requireNonNullElse(query.get("action"), "").toLowerCase(Locale.ROOT);
    Revision revision =
        action.equals("own")
            ? revisions.of(null, null)
            : Revision.parse(requireNonNullElse(query.get("ref"), "-"), revisions.defaultBranch());
    if (!revision.isPlainName() || String.valueOf(query.get("name")).contains("@")) {
      throw ApiException.badRequest(
          "Give the branch or tag apart from the table, and by its name alone.");
    }
    String ref = revision.nameOrDetached();
    List<Check> checks =
        switch (action) {
          case "read" -> onTable(subject, query, ref, VIEW_REFERENCE, READ_ENTITY_VALUE);
          case "write" ->
              onTable(subject, query, ref, COMMIT_CHANGE_AGAINST_REFERENCE, UPDATE_ENTITY);
          case "create" ->
              onTable(subject, query, ref, COMMIT_CHANGE_AGAINST_REFERENCE, CREATE_ENTITY);
          case "drop" ->
              onTable(subject, query, ref, COMMIT_CHANGE_AGAINST_REFERENCE, DELETE_ENTITY);
          case "merge" ->
              subject.may(new Action(MERGE_INTO_REFERENCE, ref))
                  ? onTable(subject.merging(), query, ref, MERGE_INTO_REFERENCE, UPDATE_ENTITY)
                  : onTable(subject, query, ref, COMMIT_CHANGE_AGAINST_REFERENCE, UPDATE_ENTITY);
          case "create-branch" -> onRef(subject, ref, CREATE_REFERENCE);
          case "reset-branch" -> onRef(subject, ref, VIEW_REFERENCE, ASSIGN_REFERENCE_TO_HASH);
          case "delete-branch" -> onRef(subject, ref, VIEW_REFERENCE, DELETE_REFERENCE);
          case "administer" -> onRef(subject, "", MANAGE_ACCESS);
          case "own" ->
              List.of(
                  owning(
                      subject,
                      Scope.parse(nameIn(query)),
                      Branches.parse(requireNonNullElse(query.get("ref"), "*"))));
          default ->
              throw ApiException.badRequest(
                  "The action must be %s, but is '%s'.".formatted(ACTIONS, action));
        };
    return new Verdict(checks.stream().allMatch(Check::allowed), checks);
  }

  /** The caller or, for an administrator who names roles, somebody with just those. */
  private RuledCaller subject(RuledCaller caller, Policy policy, Query query) {
    List<String> roles =
        query.all("role").stream().map(Grant::parseRole).distinct().sorted().toList();
    if (roles.isEmpty()) {
      return caller;
    }
    caller.require(MANAGE_ACCESS, "");
    return signIn.callerOf(new Identity("", roles, Identity.NEVER), policy);
  }

  private static List<Check> onRef(RuledCaller subject, String ref, Permission... permissions) {
    return Stream.of(permissions)
        .distinct()
        .map(permission -> check(subject, new Action(permission, ref)))
        .toList();
  }

  /** As an engine would ask, for a table of that name. Whether there is one makes no difference. */
  private static List<Check> onTable(
      RuledCaller subject, Query query, String ref, Permission onRef, Permission onKey) {
    Scope name = Scope.parse(nameIn(query));
    if (name.equals(Scope.ALL)) {
      throw ApiException.badRequest("Name one table or namespace.");
    }
    RuledCaller engine = subject.inMerge() ? subject : subject.using(Api.ICEBERG_V1);
    var checks = new ArrayList<>(onRef(engine, ref, VIEW_REFERENCE, onRef));
    checks.add(
        check(
            engine,
            new Action(onKey, ref, ContentKey.of(name.elements()), Content.Type.ICEBERG_TABLE)));
    return checks;
  }

  private static Check check(RuledCaller subject, Action action) {
    Optional<String> basis = subject.explain(action);
    return new Check(
        action.describe(),
        basis.isPresent(),
        basis.orElseGet(
            () ->
                subject.rights().unprotected().allowing(action, false, ref -> true) == null
                    ? "no grant or rule allows it"
                    : subject.rights().isProtected(action.ref())
                        ? "the branch is protected, and changes only by merge"
                        : subject.rights().isReserved(action.ref())
                            ? "a grant for another namespace names this ref"
                            : "a writer may do that only to a ref of their own making"));
  }

  private static Check owning(RuledCaller subject, Scope namespace, Branches branches) {
    Grant basis =
        subject.rights().delegating(new Grant("", Grant.Level.WRITE, namespace, branches));
    Optional<String> because =
        basis != null
            ? Optional.of("the grant " + basis)
            : subject.explain(new Action(MANAGE_ACCESS, ""));
    return new Check(
        "to own %s on %s".formatted(namespace, branches),
        because.isPresent(),
        because.orElse("no grant makes an owner of it"));
  }

  private static String nameIn(Query query) {
    String name = query.get("name");
    if (name == null) {
      throw ApiException.badRequest("This action needs the name of a table or namespace.");
    }
    return name;
  }

  private static List<GrantBody> sorted(Stream<Grant> grants) {
    return grants
        .map(GrantBody::of)
        .sorted(
            Comparator.comparing((GrantBody grant) -> String.valueOf(grant.namespace()))
                .thenComparing(grant -> String.valueOf(grant.role())))
        .toList();
  }
}
