package io.refcache.settings.files;

import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import java.net.URL;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** A source of settings that knows the line of each. */
public interface FileSource extends ConfigSource {
  SettingsFile file();

  /** A properties file. */
  final class OfProperties extends PropertiesConfigSource implements FileSource {
    private final transient SettingsFile file;

    /** Quarkus warns of a file whose URL is in the name of no source. */
    OfProperties(SettingsFile file, URL url, int ordinal) {
      super(file.values(), url.toString(), ordinal);
      this.file = file;
    }

    @Override
    public SettingsFile file() {
      return file;
    }
  }

  /** A {@code .env}. */
  final class OfVariables extends EnvConfigSource implements FileSource {
    private final transient SettingsFile file;

    OfVariables(SettingsFile file, int ordinal) {
      super(file.values(), ordinal);
      this.file = file;
    }

    @Override
    public SettingsFile file() {
      return file;
    }
  }
}
