package io.refcache.access;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * A caller with an identity.
 *
 * @param rules null if everything is allowed
 */
record RuledCaller(Identity identity, @Nullable Rules rules, String view, Api api)
    implements Caller {
  RuledCaller(Identity identity, @Nullable Rules rules) {
    this(identity, rules, rules == null ? ANYONE.view() : rules.viewOf(identity), Api.NESSIE_V2);
  }

  @Override
  public Caller using(Api other) {
    return other.equals(api) ? this : new RuledCaller(identity, rules, view, other);
  }

  @Override
  public String principal() {
    return identity.name();
  }

  @Override
  public Instant expiry() {
    return rules != null && rules.areReplaced() ? Instant.EPOCH : identity.expiry();
  }

  @Override
  public boolean isLimitedByRef() {
    return rules != null && rules.tellRefsApart();
  }

  @Override
  public boolean mayEverywhere(Permission permission) {
    return rules == null || rules.allowEverywhere(identity, permission.name(), api);
  }

  @Override
  public boolean may(Action action) {
    ContentKey key = action.key();
    Content.Type type = action.contentType();
    return rules == null
        || rules.allow(
            identity,
            new Question(
                action.permission().name(),
                action.ref(),
                key == null ? "" : key.toPathString(),
                type == null ? "" : type.name(),
                api));
  }
}
