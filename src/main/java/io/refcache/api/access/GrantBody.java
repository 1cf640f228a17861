package io.refcache.api.access;

import io.refcache.access.policy.Branches;
import io.refcache.access.policy.Grant;
import io.refcache.access.policy.Scope;
import org.jspecify.annotations.Nullable;

/** A grant in a request or an answer, with its parts as people type them. */
record GrantBody(
    @Nullable String role,
    @Nullable String level,
    @Nullable String namespace,
    @Nullable String branches) {
  static GrantBody of(Grant grant) {
    return new GrantBody(
        grant.role(),
        grant.level().toString(),
        grant.namespace().toString(),
        grant.branches().pattern());
  }

  Grant parse() {
    return new Grant(
        Grant.parseRole(Fields.required("role", role)),
        Grant.Level.parse(Fields.required("level", level)),
        Scope.parse(Fields.required("namespace", namespace)),
        branches == null ? Branches.ALL : Branches.parse(branches));
  }
}
