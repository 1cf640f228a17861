package io.refcache.iceberg.json;

import com.google.common.base.Ascii;

/** A value does not have its {@link Shape}. The message gives its path, and never the value. */
public final class Mismatch extends IllegalArgumentException {
  private static final int LONGEST_NAME = 100;

  private final String problem;
  private String path = "";

  /** {@code problem} goes on from "The field 'x'". */
  Mismatch(String problem) {
    this.problem = problem;
  }

  Mismatch under(String field) {
    return prepend(Ascii.truncate(field, LONGEST_NAME, "..."));
  }

  Mismatch under(int index) {
    return prepend("[" + index + "]");
  }

  private Mismatch prepend(String step) {
    path = step + (path.isEmpty() || path.startsWith("[") ? "" : ".") + path;
    return this;
  }

  @Override
  public String getMessage() {
    return "The field '" + path + "' " + problem + ".";
  }
}
