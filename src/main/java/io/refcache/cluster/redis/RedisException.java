package io.refcache.cluster.redis;

import java.util.concurrent.TimeoutException;

/** A command got no answer, or an error. It may have run all the same, or may still run. */
public final class RedisException extends RuntimeException {
  RedisException(String message) {
    super(message, null, false, false);
  }

  /** The client's messages quote addresses, and an address may hold a password. */
  static String describe(Throwable cause) {
    if (cause instanceof TimeoutException) {
      return "no answer in time";
    }
    String message = cause.getMessage() == null ? "the connection failed" : cause.getMessage();
    return message.replaceAll("://\\S*@", "://");
  }
}
