package io.refcache.tools.export;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** What the writer and the reader of an export share. docs/internals/storage.md describes it. */
final class ExportFormat {
  static final byte[] SIGNATURE = "Refcache export\n".getBytes(US_ASCII);

  static final int FIRST_VERSION = 1;
  static final int VERSION = 3;
  static final int BUFFER_BYTES = 1 << 16;

  static final int END = 0;
  static final int CONFIG = 1;
  static final int REF = 2;
  static final int OBJECT = 3;

  /** Only in version 2. */
  static final int OWNER = 4;

  static final int ROW = 5;
  static final int HORIZON = 6;
  static final int FORMER_METADATA = 7;

  private ExportFormat() {}
}
