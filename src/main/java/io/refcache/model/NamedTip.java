package io.refcache.model;

/** A ref as it travels between repositories: without the version, which is a repository's own. */
public record NamedTip(String name, RefType type, Hash tip) {
  public static NamedTip of(Ref ref) {
    return new NamedTip(ref.name(), ref.type(), ref.tip());
  }
}
