package io.refcache.support.telemetry;

import org.jspecify.annotations.Nullable;

/**
 * What any layer says about the request that it works for. Like a logger it is reached statically,
 * and it does nothing until a recorder is installed.
 */
public final class Traces {
  /** A timed part of a request. It ends on the thread on which it began. */
  public interface Step extends AutoCloseable {
    Step NONE = new Step() {};

    default void fail(String reason) {}

    /** For a step of {@link #POSTGRESQL}. */
    default void failQuery(@Nullable String sqlState) {}

    @Override
    default void close() {}
  }

  /** The methods of {@link Traces}, for an implementation to override. */
  public interface Recorder {
    default void nameRequest(Object route) {}

    default void routeRequest(String template) {}

    default Step begin(String action, Object subject) {
      return Step.NONE;
    }

    default Runnable carry(Runnable work) {
      return work;
    }
  }

  /** The action of a step that is a call to the database. */
  public static final String POSTGRESQL = "postgresql";

  private static volatile Recorder recorder = new Recorder() {};

  private Traces() {}

  public static void install(Recorder installed) {
    recorder = installed;
  }

  /** Says what kind of request this is. {@code label} must be one of a few values. */
  public static void nameRequest(String label, @Nullable String template) {
    recorder.nameRequest(label);
    if (template != null) {
      recorder.routeRequest(template);
    }
  }

  /** Says which route matched, such as {@code /api/v2/trees/{ref}}. */
  public static void routeRequest(String template) {
    recorder.routeRequest(template);
  }

  /** Begins a step, if this thread works for a request. The name is joined only then. */
  public static Step begin(String action, Object subject) {
    return recorder.begin(action, subject);
  }

  /** Makes {@code work} a part of the present request, on whichever thread it runs. */
  public static Runnable carry(Runnable work) {
    return recorder.carry(work);
  }
}
