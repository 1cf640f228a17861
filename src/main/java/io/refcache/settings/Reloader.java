package io.refcache.settings;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.settings.files.FileDigests;
import io.refcache.support.Timers;
import io.refcache.support.telemetry.RateLimitedLog;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jboss.logging.Logger;

/**
 * Reads the settings again when their files change, and offers them to the parts of a node that can
 * be renewed. A part that refuses keeps what it has, and is asked again in each round: a password
 * may well reach its file before it reaches the database. What is withdrawn does not wait for the
 * rest to be right; see {@link Admissions}.
 */
public final class Reloader implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Reloader.class);
  private static final RateLimitedLog WARNINGS = new RateLimitedLog(Reloader.class);

  /** What can be renewed. */
  public enum Kind {
    SETTINGS,
    RULES,
    PEER_TOKENS,
    DATABASE_CREDENTIALS,
    STORAGE_CREDENTIALS,
    PUBLIC_CERTIFICATE,
    MANAGEMENT_CERTIFICATE;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** One part of a node. */
  @FunctionalInterface
  public interface Renewable {
    /** Says whether anything has changed, or refuses by throwing. Quick if nothing has. */
    boolean renew(Settings settings) throws Exception;
  }

  private final Timers timers = new Timers("refcache-reload");
  private final Map<Kind, Renewable> parts = new ConcurrentSkipListMap<>();
  private final Set<Kind> refused = new ConcurrentSkipListSet<>();
  private final Map<Kind, Counter> reloads = new EnumMap<>(Kind.class);
  private volatile Settings current;

  // Touched only by the timers' thread.
  private SettingsSources sources;
  private FileDigests lastSeen;
  private Admissions admissions;
  private boolean wrong;

  /** {@code settings} are those of {@code sources}. */
  public Reloader(SettingsSources sources, Settings settings, MeterRegistry meters) {
    this.sources = sources;
    this.lastSeen = sources.contents();
    this.current = settings;
    this.admissions = new Admissions(settings.access(), true, settings.peers().tokens());
    for (Kind kind : Kind.values()) {
      reloads.put(kind, meters.counter("refcache.reloads", "kind", kind.label()));
      Gauge.builder("refcache.reload.refused", () -> refused.contains(kind) ? 1 : 0)
          .tag("kind", kind.label())
          .register(meters);
    }
    parts.put(Kind.SETTINGS, unused -> readAgain());
    timers.repeat(settings.reloadInterval(), () -> parts.forEach(this::offer));
  }

  public void register(Kind kind, Renewable part) {
    parts.put(kind, part);
  }

  /** The latest settings that passed the checks. A part may yet refuse its share. */
  public Settings current() {
    return current;
  }

  /** For a {@link Renewable}: whom the files let in now, even if they fail the checks. */
  public Admissions admissions() {
    return admissions;
  }

  /** The kinds whose latest value is not in force. */
  public List<String> refused() {
    return refused.stream().map(Kind::label).toList();
  }

  private boolean readAgain() {
    FileDigests before = lastSeen;
    lastSeen = sources.contentsNow();
    // A file that is still being written could end in the middle of a rule.
    if (!lastSeen.equals(before) || (!wrong && lastSeen.equals(sources.contents()))) {
      return false;
    }
    SettingsSources again = SettingsSources.readEvenIfDamaged();
    if (!sources.contentsNow().equals(lastSeen)) {
      return false;
    }
    wrong = true;
    admissions = Admissions.in(again);
    current = Settings.from(again.requireWhole().builder().build());
    sources = again;
    wrong = false;
    return true;
  }

  /** For a {@link Renewable}: whether the files have come to differ from {@link #current}. */
  public boolean filesAreWrong() {
    return wrong;
  }

  private void offer(Kind kind, Renewable part) {
    String name = kind.label().replace('_', ' ');
    try {
      if (part.renew(current)) {
        requireNonNull(reloads.get(kind)).increment();
        LOG.info(
            kind == Kind.SETTINGS
                ? "The settings have changed. All but secrets and rules need a restart."
                : "Reloaded the " + name + ".");
      }
      refused.remove(kind);
    } catch (Exception e) {
      refused.add(kind);
      String cause = Objects.toString(e.getMessage(), e.toString());
      WARNINGS.warn(
          name + lastSeen.hashCode() + e.getClass(),
          "Refused the new "
              + name
              + (kind == Kind.RULES ? ", though removed ones have ended: " : ", and kept the old: ")
              + cause);
    }
  }

  @Override
  public void close() {
    timers.close();
  }
}
