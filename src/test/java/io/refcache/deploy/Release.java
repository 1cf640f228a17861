package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** What {@code helm template} makes of the chart, in the namespace {@code data}. */
record Release(List<JsonNode> objects) {
  static final YAMLMapper YAML = new YAMLMapper();
  static final String CHART = "helm/refcache";
  static final String MINIMAL =
      "jdbc: {jdbcUrl: 'jdbc:postgresql://postgres/refcache'}\nauthentication: {enabled: false}";

  /** Turns on every optional part. */
  static final String EVERYTHING =
      """
      imagePullSecrets: [{name: registry}]
      jdbc: {secret: {name: database, username: user, password: pass}}
      cache: {referenceTtl: 5m, referenceNegativeTtl: PT30S, capacityMb: 128}
      peerTokens: {secret: {name: peers}}
      redis: {hosts: ['redis://a:6379', 'redis://b:6379'], clientType: cluster, secret: {name: redis}}
      authentication:
        enabled: true
        oidcAuthServerUrl: https://login.example.com/realm
        oidcClientId: catalog
        oidcClientSecret: {name: login}
        issuer: https://issuer.example.com
        audience: refcache
      authorization: {enabled: true, rules: {all: "role == 'admin'"}}
      tls: {public: {secretName: public}, management: {secretName: management}}
      log: {console: {json: true}}
      tracing: {enabled: true, endpoint: 'http://collector:4318', sampleRatio: 0.01}
      extraEnv: [{name: TZ, value: UTC}]
      extraVolumes: [{name: authorities, configMap: {name: authorities}}]
      extraVolumeMounts: [{name: authorities, mountPath: /authorities}]
      service: {type: LoadBalancer, annotations: {a: b}}
      ingress:
        enabled: true
        className: nginx
        hosts: [{host: catalog.example.com}]
        tls: [{hosts: [catalog.example.com], secretName: outside}]
      networkPolicy: {clients: [{podSelector: {matchLabels: {app: spark}}}]}
      autoscaling: {enabled: true}
      nodeSelector: {pool: catalog}
      tolerations: [{key: catalog, operator: Exists}]
      priorityClassName: system-cluster-critical
      podLabels: {team: data}
      serviceMonitor: {enabled: true, labels: {release: prometheus}}
      prometheusRule: {enabled: true, labels: {release: prometheus}}
      grafanaDashboard: {enabled: true}
      cleanup: {enabled: true, grace: P14D}
      """;

  /** The release {@code cat}, with each of {@code values} as a file on top of the minimal ones. */
  static Release render(String... values) {
    return named("cat", values);
  }

  static Release named(String name, String... values) {
    return of(helm(List.of("template", name, CHART), values));
  }

  static Release of(Command template) {
    String text = template.succeeds();
    try (var documents = YAML.readerFor(JsonNode.class).<JsonNode>readValues(text)) {
      return new Release(documents.readAll());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Command helm(List<String> arguments, String... values) {
    var line = new ArrayList<>(arguments);
    line.addAll(List.of("--namespace=data", "--values=" + Command.file(MINIMAL)));
    for (String file : values) {
      line.add("--values=" + Command.file(file));
    }
    return Command.start(Map.of(), "helm", line);
  }

  static JsonNode parse(String yaml) {
    try {
      return YAML.readTree(yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> strings(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  List<JsonNode> all(String kind) {
    return objects.stream().filter(object -> object.path("kind").asText().equals(kind)).toList();
  }

  JsonNode only(String kind) {
    assertThat(all(kind)).as(kind).hasSize(1);
    return all(kind).get(0);
  }

  /** The one object of a kind with this {@code app.kubernetes.io/component}. */
  JsonNode get(String kind, String component) {
    return all(kind).stream()
        .filter(
            o -> o.at("/metadata/labels/app.kubernetes.io~1component").asText().equals(component))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + kind + " of " + component));
  }

  JsonNode serverPod() {
    return only("Deployment").requiredAt("/spec/template");
  }

  JsonNode serverContainer() {
    return serverPod().requiredAt("/spec/containers/0");
  }

  JsonNode cleanupPod() {
    return only("CronJob").requiredAt("/spec/jobTemplate/spec/template");
  }

  Properties settings() {
    var settings = new Properties();
    try {
      settings.load(
          new StringReader(get("ConfigMap", "server").at("/data/application.properties").asText()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return settings;
  }
}
