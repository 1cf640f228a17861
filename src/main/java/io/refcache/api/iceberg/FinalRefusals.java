package io.refcache.api.iceberg;

import com.google.common.base.Ascii;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiException;
import io.refcache.catalog.writes.WriteContext.Idempotency;
import io.refcache.model.Hash;
import io.refcache.model.OutcomeUnknownException;
import io.refcache.model.Receipt;
import io.refcache.model.UnavailableException;
import io.refcache.store.Refusals;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives a retry the refusal that its idempotency key got first. A client deletes its files after
 * one, so no other attempt of that request may land.
 */
@Singleton
final class FinalRefusals {
  /** The others may pass: a lack of rights, of memory or of time. */
  private static final Set<Integer> FINAL = Set.of(400, 404, 409, 422);

  private static final int LONGEST_MESSAGE = 4000;

  /** A refusal from its receipt. */
  static final class Repeated extends RuntimeException {
    final int status;
    final String type;

    private Repeated(JsonObject stored) {
      super(stored.getString("message"), null, false, false);
      this.status = stored.getInteger("code");
      this.type = stored.getString("type");
    }
  }

  private final IcebergProtocol protocol;
  private final Refusals refusals;

  FinalRefusals(IcebergProtocol protocol, Refusals refusals) {
    this.protocol = protocol;
    this.refusals = refusals;
  }

  Answer run(String branch, @Nullable Idempotency key, Supplier<Answer> write) {
    try {
      return write.get();
    } catch (RuntimeException failure) {
      if (key == null) {
        throw failure;
      }
      ApiException error = protocol.translate(failure);
      if (!FINAL.contains(error.status())) {
        throw error;
      }
      Receipt own = receipt(branch, key, error);
      Receipt first;
      try {
        first = refusals.keep(own);
      } catch (UnavailableException e) {
        throw new OutcomeUnknownException(
            "The database could not say whether another attempt of this request has landed", e);
      }
      if (first.fingerprint().equals(key.fingerprint())) {
        // Another attempt has landed meanwhile. This one is now answered from its receipt.
        return write.get();
      }
      throw first.fingerprint().equals(own.fingerprint())
          ? new Repeated(new JsonObject(first.result()))
          : error;
    }
  }

  /** Under another fingerprint, so that no write, of any release, takes it for a success. */
  private static Receipt receipt(String branch, Idempotency key, ApiException error) {
    String message = Ascii.truncate(String.valueOf(error.getMessage()), LONGEST_MESSAGE, "...");
    return new Receipt(
        branch,
        key.key(),
        Hash.digest(key.fingerprint().toBytes()),
        JsonObject.of(
                "message", message, "type", IcebergProtocol.typeOf(error), "code", error.status())
            .encode());
  }
}
