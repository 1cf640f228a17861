package io.refcache.api.nessie;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refcache.catalog.writes.WriteContext;
import java.io.UncheckedIOException;

/**
 * Receipts hold the model's answer with the fields of every version of the API. Other nodes read
 * them.
 */
public final class NessieReceipts implements WriteContext.ReceiptCodec {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Override
  public String encode(Object answer) {
    try {
      return JSON.writeValueAsString(answer);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public <T> T decode(String receipt, Class<T> type) {
    try {
      return JSON.readValue(receipt, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
