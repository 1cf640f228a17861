package io.refcache.server.tracing;

import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.List;
import java.util.Map;

/** Makes the OpenTelemetry SDK of Refcache's settings and the SDK's own variables, which win. */
final class TraceSdk {
  private TraceSdk() {}

  static OpenTelemetrySdk create(String endpoint, double sampleRatio) {
    Map<String, String> defaults =
        Map.of(
            "otel.service.name", "refcache",
            "otel.exporter.otlp.endpoint", endpoint,
            "otel.exporter.otlp.protocol", "http/protobuf",
            "otel.traces.sampler", "parentbased_traceidratio",
            "otel.traces.sampler.arg", Double.toString(sampleRatio),
            "otel.attribute.value.length.limit", "1024",
            "otel.metrics.exporter", "none",
            "otel.logs.exporter", "none");
    try {
      return AutoConfiguredOpenTelemetrySdk.builder()
          .addPropertiesSupplier(() -> defaults)
          .disableShutdownHook()
          .build()
          .getOpenTelemetrySdk();
    } catch (RuntimeException e) {
      // The SDK does not always say which variable it means.
      List<String> given =
          System.getenv().keySet().stream()
              .filter(name -> name.startsWith("OTEL_"))
              .sorted()
              .toList();
      throw new ConfigurationException(
          "Traces cannot start: %s. The OTEL_* variables that are set: %s"
              .formatted(reason(e), given));
    }
  }

  private static String reason(RuntimeException failure) {
    String message = String.valueOf(failure.getMessage());
    if (message.startsWith("Unexpected") && failure.getCause() != null) {
      message = String.valueOf(failure.getCause().getMessage());
    }
    if (message.contains("Grpc")) {
      return "gRPC is not supported; set the protocol to http/protobuf, and use the collector's"
          + " HTTP port, usually 4318";
    }
    // The SDK would quote them, and they hold credentials.
    if (message.contains("header")) {
      return "headers must be name=value pairs with commas between, and values percent-encoded";
    }
    return message.replaceAll("\\s+", " ").replaceFirst("\\.$", "");
  }
}
