package io.refcache.settings;

import org.jspecify.annotations.Nullable;

/**
 * Where traces go, and how many.
 *
 * @param endpoint null when traces are off
 */
public record TraceSettings(@Nullable String endpoint, double sampleRatio) {
  static TraceSettings read(SettingsReader reader) {
    return new TraceSettings(
        reader.optional(
            "refcache.traces.endpoint",
            Parsers.matching("https?://[^\\s/]+\\S*", "a URL such as http://collector:4318")
                .andThen(url -> url.replaceFirst("(/v1/traces)?/?$", "")),
            "An OpenTelemetry collector's OTLP/HTTP address, such as `http://collector:4318`."
                + " Unset: no traces."),
        reader.read(
            "refcache.traces.sample-ratio",
            "1",
            Parsers.matching("0|0?\\.\\d+|1(\\.0+)?", "a share from 0 to 1, such as 0.01")
                .andThen(Double::valueOf),
            "The share of requests that are traced. A request with a `traceparent` header follows"
                + " that instead."));
  }
}
