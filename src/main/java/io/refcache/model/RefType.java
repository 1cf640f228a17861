package io.refcache.model;

/** Branches and tags share one name space; only a branch takes commits. */
public enum RefType {
  BRANCH,
  TAG
}
