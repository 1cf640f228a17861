package io.refcache.server;

import io.quarkus.logging.LoggingFilter;
import java.util.logging.Filter;
import java.util.logging.LogRecord;

/**
 * Drops Quarkus's warning that it ignores {@code quarkus.datasource.*}. Refcache reads and checks
 * those settings itself, since it needs two pools, and needs them in commands too.
 */
@LoggingFilter(name = "datasource-warnings")
public final class DatasourceWarningFilter implements Filter {
  @Override
  public boolean isLoggable(LogRecord record) {
    Object[] parameters = record.getParameters();
    return !("io.quarkus.config".equals(record.getLoggerName())
        && parameters != null
        && parameters.length > 0
        && String.valueOf(parameters[0]).startsWith("quarkus.datasource."));
  }
}
