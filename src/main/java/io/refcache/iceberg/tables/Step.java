package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Operation;

/**
 * A table whose file is written, and its part of a commit. {@code addTo} does not hold its
 * metadata.
 */
record Step<M>(Stored<M> stored, Consumer<BranchWrite.Plan> addTo) {
  private static final ObjectMapper RECEIPTS = new ObjectMapper();

  /** The plan's receipt is the new content. */
  static <M> Step<M> put(ContentKey key, boolean isNew, Stored<M> written, String message) {
    Content pointer = written.pointer();
    UUID id = requireNonNull(written.id());
    return new Step<>(
        written,
        plan -> {
          Content withId = pointer.withId(id.toString());
          if (isNew) {
            plan.create(key, pointer, id);
          } else {
            plan.add(Operation.Put.of(key, withId));
          }
          plan.describe(message);
          plan.keep(RECEIPTS.valueToTree(withId).toString());
        });
  }

  static Content contentOf(String receipt) {
    try {
      return RECEIPTS.readValue(receipt, Content.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  Step<M> withProperty(String name, @Nullable String value) {
    return value == null
        ? this
        : new Step<>(stored, addTo.andThen(plan -> plan.setProperty(name, value)));
  }
}
