package io.refcache.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.testing.TestClient;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** One pod on the test's {@link Kubelet}: its process, and the status that follows from it. */
final class RunningPod {
  private static final Duration BACK_OFF = Duration.ofSeconds(3);

  final String name;
  final String address;
  private final PodSetup setup;
  private final Supplier<Sandbox> image;
  private final Function<JsonNode, TestClient> prober;
  private volatile JsonNode pod;
  private volatile Command command;
  private volatile boolean ready;
  private volatile boolean heldDown;
  private ObjectNode lastEnd;
  private Instant nextStart = Instant.MIN;
  private String waitingFor;
  private boolean stopping;

  /** {@code prober} gives a client for a probe's scheme and port. */
  RunningPod(
      JsonNode pod,
      PodSetup setup,
      Supplier<Sandbox> image,
      Function<JsonNode, TestClient> prober) {
    this.pod = pod;
    this.name = pod.at("/metadata/name").asText();
    this.address = pod.at("/status/podIP").asText();
    this.setup = setup;
    this.image = image;
    this.prober = prober;
  }

  JsonNode pod() {
    return pod;
  }

  String label(String key) {
    return pod.at("/metadata/labels").path(key).asText();
  }

  /** Whether a Service would send it requests. */
  boolean isReady() {
    return ready;
  }

  boolean isAlive() {
    return command != null && command.process().isAlive();
  }

  String log() {
    return command == null ? "" : command.output();
  }

  /** For the port of its probes. */
  TestClient management() {
    return prober.apply(pod);
  }

  /** With {@code kill -9}. It stays down until it is let up. */
  void kill() {
    heldDown = true;
    ready = false;
    if (command != null) {
      command.close();
    }
  }

  void letUp() {
    heldDown = false;
  }

  /** Starts, restarts or stops the process, and returns the pod's status. */
  ObjectNode sync(JsonNode latest) {
    pod = latest;
    boolean once = pod.at("/spec/restartPolicy").asText().equals("Never");
    if (command != null && !isAlive()) {
      String log = log();
      lastEnd =
          Release.YAML
              .createObjectNode()
              .put("exitCode", command.process().exitValue())
              .put("reason", "Error")
              .put("message", log.substring(Math.max(0, log.length() - 2048)));
      command = null;
      nextStart = once ? Instant.MAX : Instant.now().plus(BACK_OFF);
    }
    try {
      if (pod.get("metadata").has("deletionTimestamp")) {
        stop();
      } else if (command == null && !heldDown && Instant.now().isAfter(nextStart)) {
        command = setup.prepare(image.get()).start(setup.arguments());
        waitingFor = null;
      } else {
        setup.refreshVolumes();
      }
    } catch (PodSetup.MissingException e) {
      waitingFor = e.getMessage();
    }
    boolean containerReady = !stopping && isAlive() && (once || probe());
    ready =
        containerReady
            && pod.at("/spec/readinessGates")
                .valueStream()
                .allMatch(gate -> condition(gate.get("conditionType").asText()).equals("True"));
    return status(once, containerReady);
  }

  private ObjectNode status(boolean once, boolean containerReady) {
    boolean ended = once && lastEnd != null;
    String running = command == null && lastEnd == null ? "Pending" : "Running";
    ObjectNode status =
        Release.YAML
            .createObjectNode()
            .put("podIP", address)
            .put(
                "phase",
                !ended ? running : lastEnd.get("exitCode").asInt() == 0 ? "Succeeded" : "Failed");
    ObjectNode condition =
        status
            .putArray("conditions")
            .addObject()
            .put("type", "Ready")
            .put("status", ready ? "True" : "False");
    if (!condition("Ready").equals(condition.get("status").asText())) {
      condition.put("lastTransitionTime", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    }
    JsonNode spec = pod.at("/spec/containers/0");
    ObjectNode container =
        status
            .putArray("containerStatuses")
            .addObject()
            .put("name", spec.get("name").asText())
            .put("image", spec.get("image").asText())
            .put("ready", containerReady);
    if (ended) {
      container.withObject("/state").set("terminated", lastEnd);
    } else if (command != null) {
      container.withObject("/state/running");
    } else {
      container
          .withObject("/state/waiting")
          .put("reason", waitingFor != null ? "CreateContainerConfigError" : "CrashLoopBackOff")
          .put("message", waitingFor);
      container.withObject("/lastState").set("terminated", lastEnd);
    }
    return status;
  }

  private String condition(String type) {
    return pod.at("/status/conditions")
        .valueStream()
        .filter(each -> each.get("type").asText().equals(type))
        .map(each -> each.get("status").asText())
        .findAny()
        .orElse("");
  }

  private void stop() {
    ready = false;
    if (!stopping && command != null) {
      // Bubblewrap would not pass SIGTERM on.
      command.process().children().forEach(ProcessHandle::destroy);
    }
    stopping = true;
  }

  /** As with a failure threshold, a slow answer on a busy machine changes nothing. */
  private boolean probe() {
    try {
      return management()
              .withTimeout(Duration.ofSeconds(1))
              .get(pod.at("/spec/containers/0/readinessProbe/httpGet/path").asText())
              .status()
          == 200;
    } catch (UncheckedIOException e) {
      return e.getCause() instanceof InterruptedIOException
          && pod.at("/status/containerStatuses/0/ready").asBoolean();
    }
  }
}
