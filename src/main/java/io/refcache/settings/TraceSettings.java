package io.refcache.settings;

import java.util.List;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Where traces go, and how many.
 *
 * @param endpoint null when traces are off
 */
public record TraceSettings(@Nullable String endpoint, double sampleRatio) {
  private static final Logger LOG = Logger.getLogger(TraceSettings.class);
  private static final String ENDPOINT = "refcache.traces.endpoint";
  private static final String NESSIES = "quarkus.otel.";

  static TraceSettings read(SettingsReader reader) {
    String endpoint =
        reader.optional(
            ENDPOINT,
            Parsers.matching("https?://[^\\s/]+\\S*", "a URL such as http://collector:4318")
                .andThen(url -> url.replaceFirst("(/v1/traces)?/?$", "")),
            "An OpenTelemetry collector's OTLP/HTTP address, such as `http://collector:4318`."
                + " Unset: no traces.");
    if (endpoint == null) {
      warnOfNessiesEndpoint(reader);
    }
    return new TraceSettings(
        endpoint,
        reader.read(
            "refcache.traces.sample-ratio",
            "1",
            Parsers.matching("0|0?\\.\\d+|1(\\.0+)?", "a share from 0 to 1, such as 0.01")
                .andThen(Double::valueOf),
            "The share of requests that are traced. A request with a `traceparent` header follows"
                + " that instead."));
  }

  /** That one is for gRPC. It is no error, because released versions start with it. */
  private static void warnOfNessiesEndpoint(SettingsReader reader) {
    for (String name :
        List.of(NESSIES + "exporter.otlp.endpoint", NESSIES + "exporter.otlp.traces.endpoint")) {
      if (!reader.written(name).isBlank()
          && !reader.written(NESSIES + "sdk.disabled").equalsIgnoreCase("true")) {
        LOG.warnf(
            "No traces are sent, because %s is Nessie's. Set %s to the collector's OTLP/HTTP address, usually on port 4318.",
            name, ENDPOINT);
      }
    }
  }
}
