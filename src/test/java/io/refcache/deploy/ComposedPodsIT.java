package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Compose file's nodes and balancer, as pods, since the tests have no Docker engine. */
@Tag("cluster")
@Tag("long")
class ComposedPodsIT {
  @Test
  void noRequestThroughTheBalancerFailsOrIsStaleWhileANodeStops() throws IOException {
    JsonNode node = ComposeIT.services(Cluster.PASSWORD).get("node");
    // Unlike Docker's name server, Kubernetes's needs the whole name.
    String balancer =
        Command.read(Path.of("docker/haproxy.cfg"))
            .replace("node:19120", "node.data.svc.cluster.local:19120");
    try (var cluster = new Cluster()) {
      cluster.startBackends();
      cluster.apply(
          "{apiVersion: v1, kind: Service, metadata: {name: node}, spec: {clusterIP: None, selector: {app: node}}}");
      List.of("leaving", "staying").forEach(name -> cluster.apply(pod(name, node)));
      cluster.eventually(
          () ->
              assertThat(cluster.pods("app=node"))
                  .hasSize(2)
                  .allSatisfy(pod -> pod.assertCachingWithPeers(1)));
      cluster.serve(
          "balancer",
          Cluster.standIn("haproxy"),
          19120,
          Map.of("SETTINGS", balancer),
          "sh",
          "-c",
          "printenv SETTINGS >/tmp/settings && exec haproxy -db -f /tmp/settings");
      cluster.eventually(
          () -> {
            cluster.curl("http://balancer:19120/api/v2/config").succeeds();
            assertThat(cluster.pod("balancer").log())
                .contains(cluster.pod("leaving").address(), cluster.pod("staying").address());
          });

      try (var load = new Load(cluster, "http://balancer:19120", "")) {
        cluster.kubectl("delete", "pod", "leaving");
        load.assertNoFailure();
      }
    }
  }

  private static String pod(String name, JsonNode service) {
    var variables =
        service
            .get("environment")
            .propertyStream()
            // That address is for clients outside.
            .filter(each -> !each.getKey().endsWith("_EXTERNAL_ENDPOINT"))
            .map(each -> Map.of("name", each.getKey(), "value", each.getValue()))
            .toList();
    return """
        apiVersion: v1
        kind: Pod
        metadata: {name: %s, labels: {app: node}}
        spec:
          enableServiceLinks: false
          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
          volumes: [{name: tmp, emptyDir: {}}]
          containers:
            - name: node
              image: %s:%s
              env: %s
              volumeMounts: [{name: tmp, mountPath: %s}]
              readinessProbe: {httpGet: {path: /q/health/ready, port: 9000}, periodSeconds: 1, failureThreshold: 60}
              securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, readOnlyRootFilesystem: %s}
        """
        .formatted(
            name,
            Cluster.repository(),
            Cluster.VERSION,
            Release.YAML.valueToTree(variables),
            service.at("/tmpfs/0"),
            service.get("read_only"));
  }
}
