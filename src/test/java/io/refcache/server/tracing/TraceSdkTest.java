package io.refcache.server.tracing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quarkus.runtime.configuration.ConfigurationException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SDK reads system properties as it does variables. */
class TraceSdkTest {
  @ParameterizedTest
  @CsvSource({
    "otel.exporter.otlp.protocol, grpc, http/protobuf",
    "otel.exporter.otlp.traces.protocol, grpc, http/protobuf",
    "otel.exporter.otlp.protocol, http/json, http/json",
    "otel.exporter.otlp.endpoint, collector:4318, endpoint",
    "otel.exporter.otlp.headers, Bearer secret, name=value",
    "otel.exporter.otlp.headers, key=secret%zz, name=value",
    "otel.exporter.otlp.timeout, soon, soon",
    "otel.exporter.otlp.compression, zip, zip",
    "otel.exporter.otlp.certificate, /absent.pem, /absent.pem",
    "otel.traces.exporter, zipkin, zipkin",
    "otel.traces.sampler, some, some",
    "otel.traces.sampler.arg, 7, ratio",
    "otel.propagators, b3, b3",
    "otel.bsp.max.queue.size, -1, maxQueueSize",
    "otel.resource.attributes, team, team",
  })
  void aWrongValueIsRefusedInOneLine(String name, String value, String hint) {
    System.setProperty(name, value);
    try {
      assertThatThrownBy(() -> TraceSdk.create("http://127.0.0.1:1", 1))
          .isInstanceOf(ConfigurationException.class)
          .hasNoCause()
          .message()
          .contains("OTEL_", hint)
          .hasLineCount(1)
          .doesNotContain("Exception", "secret");
    } finally {
      System.clearProperty(name);
    }
  }
}
