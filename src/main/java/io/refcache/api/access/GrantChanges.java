package io.refcache.api.access;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.access.RuledCaller;
import io.refcache.access.policy.Branches;
import io.refcache.access.policy.Document;
import io.refcache.access.policy.Grant;
import io.refcache.access.policy.Policies;
import io.refcache.access.policy.Rights;
import io.refcache.access.policy.Scope;
import io.refcache.api.http.ApiException;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.settings.AccessSettings;
import io.refcache.settings.Settings;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.jspecify.annotations.Nullable;

/**
 * Grants and revokes, protects branches and ties namespaces. A request is taken whole or not at
 * all. Runs on a worker.
 */
@Singleton
record GrantChanges(
    Provider<Policies> policies, Provider<IcebergCatalog> catalog, Settings settings) {
  private static final int NAMED_IN_THE_RECORD = 10;

  record Grants(@Nullable List<@Nullable GrantBody> grants) {
    Stream<GrantBody> each() {
      return Fields.required("grants", grants).stream()
          .map(grant -> Fields.required("grants", grant));
    }
  }

  record Protection(@Nullable String branches, boolean remove) {}

  record Tie(@Nullable String namespace, @Nullable String warehouse, boolean remove) {}

  record Changed(boolean changed) {}

  /**
   * {@code remaining} are grants by which one of the roles still has what it was to lose, or a part
   * of it.
   */
  record Revoked(List<GrantBody> revoked, List<GrantBody> remaining) {}

  Changed grant(RuledCaller caller, Grants body) {
    List<Grant> grants = body.each().map(GrantBody::parse).toList();
    for (Grant grant : grants) {
      requireOwner(caller, grant);
      if (grant.role().equals(Rights.ADMINISTRATOR)) {
        throw ApiException.badRequest(
            "The role %s may do everything, whatever it is granted.".formatted(grant.role()));
      }
    }
    requireEnforced();
    return update(caller, "Granted " + describe(grants), document -> document.withGrants(grants));
  }

  /** One that names no branches goes on all for which it was given. */
  Revoked revoke(RuledCaller caller, Grants body) {
    Map<Grant, List<Grant>> held =
        policies.get().current().document().grants().stream()
            .collect(groupingBy(GrantChanges::onAll));
    Set<Grant> gone = new LinkedHashSet<>();
    body.each()
        .forEach(
            each -> {
              Grant named = each.parse();
              List<Grant> found =
                  held.getOrDefault(onAll(named), List.of()).stream()
                      .filter(grant -> each.branches() == null || grant.equals(named))
                      .toList();
              // First, or the refusal would tell a stranger which grants exist.
              if (found.isEmpty() || !found.stream().allMatch(grant -> mayGrant(caller, grant))) {
                requireOwner(caller, named);
              }
              if (found.isEmpty()) {
                throw ApiException.of(
                    404,
                    "There is no grant '%s'. Name it as 'refcache grants' lists it. Nothing was changed."
                        .formatted(named));
              }
              gone.addAll(found);
            });
    update(caller, "Revoked " + describe(gone), document -> document.withoutGrants(gone::contains));
    Map<String, List<Grant>> byRole =
        gone.stream().limit(NAMED_IN_THE_RECORD).collect(groupingBy(Grant::role));
    return new Revoked(
        gone.stream().map(GrantBody::of).toList(),
        policies.get().current().document().grants().stream()
            .filter(
                left ->
                    byRole.getOrDefault(left.role(), List.of()).stream().anyMatch(left::overlaps)
                        && mayGrant(caller, left))
            .map(GrantBody::of)
            .toList());
  }

  Changed protect(RuledCaller caller, Protection body) {
    caller.require(Permission.MANAGE_ACCESS, "");
    Branches branches = Branches.parse(Fields.required("branches", body.branches()));
    if (!body.remove()) {
      requireEnforced();
    }
    return update(
        caller,
        (body.remove() ? "Ended the protection of " : "Protected ") + branches,
        document -> document.protecting(branches, !body.remove()));
  }

  Changed tie(RuledCaller caller, Tie body) {
    caller.require(Permission.MANAGE_ACCESS, "");
    Scope namespace = Scope.parse(Fields.required("namespace", body.namespace()));
    if (body.remove()) {
      return update(caller, "Untied " + namespace, document -> document.tying(namespace, null));
    }
    String warehouse = warehouseNamed(Fields.required("warehouse", body.warehouse()).strip());
    requireEnforced();
    return update(
        caller,
        "Tied %s to the warehouse %s".formatted(namespace, warehouse),
        document -> document.tying(namespace, warehouse));
  }

  static boolean mayGrant(RuledCaller caller, Grant grant) {
    return caller.rights().delegating(grant) != null || caller.isAdministrator();
  }

  private String warehouseNamed(String name) {
    try {
      return catalog.get().warehouses().select(name).name();
    } catch (NoSuchWarehouseException e) {
      throw ApiException.of(404, e);
    }
  }

  private Changed update(Caller caller, String description, UnaryOperator<Document> change) {
    return new Changed(
        policies
            .get()
            .update(caller.principal(), description, present -> change.apply(present.document())));
  }

  private static void requireOwner(RuledCaller caller, Grant grant) {
    if (!mayGrant(caller, grant)) {
      throw ApiException.of(
          403,
          "'%s' is not yours to give or take. That needs an administrator, or an owner of the namespace on those branches."
              .formatted(grant));
    }
  }

  private void requireEnforced() {
    if (!settings.access().limitsCallers()) {
      throw ApiException.badRequest(
          "This would not be enforced: all who sign in may do everything. Set %s=true first."
              .formatted(AccessSettings.RULES_ENABLED));
    }
    policies.get().requireNoOlderNode();
  }

  private static Grant onAll(Grant grant) {
    return new Grant(grant.role(), grant.level(), grant.namespace(), Branches.ALL);
  }

  private static String describe(Collection<Grant> grants) {
    int more = grants.size() - NAMED_IN_THE_RECORD;
    return grants.stream().limit(NAMED_IN_THE_RECORD).map(Grant::toString).collect(joining("; "))
        + (more > 0 ? "; and " + more + " more" : "");
  }
}
