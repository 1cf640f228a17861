package io.refcache.iceberg.warehouse;

import static com.google.common.base.Preconditions.checkArgument;

import io.refcache.support.MemoryAccount;
import java.io.IOException;

/** The heap that Iceberg's library takes to read a manifest or a manifest list. */
final class AvroSize {
  private long reader;
  private long largestRecord;
  private long changes;
  private boolean isList;

  private AvroSize() {}

  /** Throws as {@link AvroFile} does. */
  static AvroSize of(byte[] content, long work) throws IOException {
    var size = new AvroSize();
    try (var measuring = MemoryAccount.current().scope()) {
      size.read(new AvroFile(content, work));
    }
    return size;
  }

  /** A manifest is read entry by entry, and a list as a whole. */
  long whileOpen() {
    return reader + (isList ? changes : 2 * largestRecord);
  }

  /** Of all entries but those that a manifest only carries over. */
  long ofChanges() {
    return changes;
  }

  private void read(AvroFile file) throws IOException {
    checkArgument(file.suitsLibrary());
    isList = file.schema.getField("status") == null;
    boolean beginsWithStatus = !isList && file.schema.getFields().get(0).name().equals("status");
    file.forEachRecord(
        data -> {
          boolean isCarriedOver = beginsWithStatus && data.get(data.position()) == 0;
          long bytes = file.skip(file.schema, data);
          largestRecord = Math.max(largestRecord, bytes);
          changes += isCarriedOver ? 0 : bytes;
        });
    reader = file.readerBytes();
  }
}
