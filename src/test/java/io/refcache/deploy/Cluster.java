package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.release.LatestRelease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/**
 * Real Kubernetes, with empty namespaces that admit only restricted pods. Commands work in {@code
 * data}, unless their arguments name another. Tag a test "cluster", and "long" if CI cannot afford
 * it.
 */
class Cluster implements AutoCloseable {
  static final String VERSION = System.getProperty("release.version");
  static final String PASSWORD = "the-password";

  /** Several pods must fit on two cores. */
  static final String SMALL = "resources: {requests: {cpu: 50m}}\n";

  /** The values for {@link #startBackends}. */
  static final String BACKENDS =
      SMALL
          + """
      jdbc: {jdbcUrl: 'jdbc:postgresql://postgres:5432/refcache'}
      catalog:
        iceberg: {warehouses: [{name: lake, location: 's3://lake/tables'}]}
        storage:
          s3:
            defaultOptions:
              endpoint: http://minio:9000
              region: us-east-1
              pathStyleAccess: true
              accessKeySecret: {name: datasource-creds, awsAccessKeyId: username, awsSecretAccessKey: password}
              clientIam: {enabled: true, roleArn: 'arn:aws:iam::123456789012:role/lake'}
      extraEnv:
        - {name: AWS_EC2_METADATA_DISABLED, value: 'true'}
        # The second compiler would take most of the two cores.
        - {name: JAVA_TOOL_OPTIONS, value: '-XX:TieredStopAtLevel=1'}
      """;

  /** Only namespaces with this label are ever deleted. */
  private static final String OURS = "refcache.io/test";

  Cluster() {
    ClusterFolder.require();
    deleteNamespaces();
    for (String name : List.of("data", "operators", "other", Pod.UNRESTRICTED)) {
      String level = name.equals(Pod.UNRESTRICTED) ? "privileged" : "restricted";
      kubectl(
          "create",
          "--filename="
              + Command.file(
                  "{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s: 'true', pod-security.kubernetes.io/enforce: %s}}}"
                      .formatted(name, OURS, level)));
      kubectl("wait", "--for=create", "serviceaccount/default", "--namespace=" + name);
    }
  }

  /** The packaged chart of this build's release, whose values name its image. */
  static String chart(String name) {
    return ClusterFolder.release().resolve(name + "-" + VERSION + ".tgz").toString();
  }

  /** One of shell, postgres, minio, redis, haproxy and python, made of this machine's programs. */
  static String standIn(String name) {
    return ClusterFolder.registry() + "/stand-in/" + name + ":1";
  }

  /** The service's repository, which has the tag {@link #VERSION}. */
  static String repository() {
    return ClusterFolder.registry() + "/refcache";
  }

  /** Adds the latest release's image to {@link #repository}, and returns the path of its chart. */
  static String loadLatestRelease() {
    ClusterFolder.script("images", List.of(LatestRelease.file("").toString())).succeeds();
    return LatestRelease.file(Release.CHART).toString();
  }

  /** Starts kubectl or helm. */
  Command start(String program, String... arguments) {
    return ClusterFolder.script(
        "run",
        Stream.concat(Stream.of(program, "--namespace=data"), Stream.of(arguments)).toList());
  }

  String kubectl(String... arguments) {
    return start("kubectl", arguments).succeeds();
  }

  String helm(String... arguments) {
    return start("helm", arguments).succeeds();
  }

  /** Installs or upgrades the release {@code cat}, each of {@code values} being a file. */
  Command upgrade(String chart, String... values) {
    var line =
        new ArrayList<>(
            List.of("upgrade", "--install", "cat", chart, "--set=test.image=" + standIn("shell")));
    Stream.of(values).forEach(each -> line.add("--values=" + Command.file(each)));
    return start("helm", line.toArray(String[]::new));
  }

  /** Waits until {@code cat} has only current pods, that many, which all cache. */
  List<Pod> awaitNodes(int count) {
    kubectl("rollout", "status", "deployment/cat-refcache", "--timeout=4m");
    eventually(
        () -> {
          assertThat(nodes()).hasSize(count).allMatch(Pod::isReady);
          nodes().forEach(node -> node.assertCachingWithPeers(count - 1));
        });
    return nodes();
  }

  void apply(String yaml) {
    kubectl("apply", "--filename=" + Command.file(yaml));
  }

  JsonNode get(String path) {
    return Release.parse(kubectl("get", "--raw=" + path));
  }

  void putSecret(String name, Map<String, String> data) {
    apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: %s}"
            .formatted(name, Release.YAML.valueToTree(data)));
  }

  /** Empty if it does not exist. */
  String secret(String name, String key) {
    return kubectl(
        "get",
        "secret",
        name,
        "--ignore-not-found",
        "--output=go-template={{index .data \"%s\" | base64decode}}".formatted(key));
  }

  /** Of any of the tests' namespaces. */
  List<Pod> pods(String selector) {
    return Release.parse(
            kubectl("get", "pods", "--all-namespaces", "--selector=" + selector, "--output=json"))
        .get("items")
        .valueStream()
        .map(json -> new Pod(this, json))
        .filter(pod -> pod.namespace().matches("data|operators"))
        .toList();
  }

  List<Pod> nodes() {
    return pods("app.kubernetes.io/name=refcache,app.kubernetes.io/component=server");
  }

  /** The pod that {@link #serve} started. */
  Pod pod(String name) {
    return new Pod(this, get("/api/v1/namespaces/data/pods/" + name));
  }

  /** Starts a pod, which is ready once its port is open, and a Service of the same name. */
  void serve(
      String name, String image, int port, Map<String, String> variables, String... command) {
    var environment =
        variables.entrySet().stream()
            .map(each -> Map.of("name", each.getKey(), "value", each.getValue()))
            .toList();
    apply(
        """
        apiVersion: v1
        kind: Service
        metadata: {name: %1$s}
        spec: {selector: {app: %1$s}, ports: [{port: %3$d}]}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: %1$s, labels: {app: %1$s}}
        spec:
          enableServiceLinks: false
          securityContext: {runAsNonRoot: true, runAsUser: 999, seccompProfile: {type: RuntimeDefault}}
          volumes: [{name: tmp, emptyDir: {}}]
          containers:
            - name: main
              volumeMounts: [{name: tmp, mountPath: /tmp}]
              image: %2$s
              env: %4$s
              command: %5$s
              readinessProbe: {tcpSocket: {port: %3$d}, periodSeconds: 1, failureThreshold: 30}
              # Without a request, it would starve whenever a node starts.
              resources: {requests: {cpu: 100m}}
              securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
        """
            .formatted(
                name,
                image,
                port,
                Release.YAML.valueToTree(environment),
                Release.YAML.valueToTree(command)));
  }

  /** PostgreSQL, MinIO, their Secret, and the pod {@code client}, which has curl and PyIceberg. */
  void startBackends() {
    putSecret("datasource-creds", Map.of("username", "refcache", "password", PASSWORD));
    serve(
        "postgres",
        standIn("postgres"),
        5432,
        Map.of("POSTGRES_USER", "refcache", "POSTGRES_PASSWORD", PASSWORD),
        "start-postgres",
        "-c",
        "max_connections=200",
        "-c",
        "fsync=off");
    serve(
        "minio",
        standIn("minio"),
        9000,
        Map.of(
            "MINIO_ROOT_USER",
            "refcache",
            "MINIO_ROOT_PASSWORD",
            PASSWORD,
            "MINIO_BROWSER",
            "off",
            "MINIO_UPDATE",
            "off",
            "MINIO_CI_CD",
            "on",
            "HOME",
            "/tmp"),
        "sh",
        "-c",
        "mkdir -p /tmp/data/lake && exec minio server /tmp/data");
    serve(
        "client",
        standIn("python"),
        8000,
        Map.of("HOME", "/tmp", "FSSPEC_S3_SKIP_INSTANCE_CACHE", "true"),
        "python3",
        "-m",
        "http.server",
        "--directory=/tmp");
    eventually(
        () ->
            assertThat(pods("app in (postgres, minio, client)")).hasSize(3).allMatch(Pod::isReady));
  }

  /** Runs a CronJob of {@code cat} now, and returns its log once it has succeeded. */
  String runJob(String name) {
    kubectl("create", "job", name, "--from=cronjob/cat-refcache-" + name);
    eventually(
        () ->
            assertThat(
                    get("/apis/batch/v1/namespaces/data/jobs/" + name)
                        .at("/status/succeeded")
                        .asInt())
                .isOne());
    return kubectl("logs", "job/" + name);
  }

  /** The claim {@code backups}, which is the folder {@code /tmp} of the pod {@code client}. */
  void claimBackups() {
    String folder =
        "/var/lib/kubelet/pods/%s/volumes/kubernetes.io~empty-dir/tmp"
            .formatted(pod("client").json().at("/metadata/uid").asText());
    apply(
        """
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: refcache-test, labels: {%s: 'true'}}
      spec:
        capacity: {storage: 1Gi}
        accessModes: [ReadWriteOnce]
        hostPath: {path: '%s'}
        nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}]}}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: backups}
      spec: {volumeName: refcache-test, storageClassName: '', accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      """
            .formatted(OURS, folder, pod("client").json().at("/spec/nodeName")));
  }

  String sql(String statement) {
    return kubectl(
            "exec",
            "postgres",
            "--",
            "psql",
            "--username=refcache",
            "--no-align",
            "--tuples-only",
            "--command=" + statement)
        .strip();
  }

  /** From the pod {@code client}. It fails on a status of 400 or more. */
  Command curl(String... arguments) {
    return pod("client").curl(arguments);
  }

  /** Repeats {@code assertion} until it holds. A failure shows the pods and their logs. */
  void eventually(ThrowingRunnable assertion) {
    try {
      await()
          .atMost(Duration.ofMinutes(3))
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofSeconds(1))
          .untilAsserted(assertion);
    } catch (ConditionTimeoutException e) {
      printLogs();
      throw e;
    }
  }

  void printLogs() {
    System.out.println(kubectl("get", "pods,events"));
    pods("").forEach(pod -> System.out.println(pod + " logged:\n" + pod.log()));
  }

  @Override
  public void close() {
    deleteNamespaces();
  }

  private void deleteNamespaces() {
    List<String> namespaces =
        kubectl("get", "namespaces", "--selector=" + OURS, "--output=name").lines().toList();
    kubectl("delete", "namespaces", "--selector=" + OURS, "--wait=false");
    for (String namespace : namespaces) {
      kubectl(
          "delete",
          "pods",
          "--all",
          "--now",
          "--wait=false",
          "--namespace=" + namespace.replace("namespace/", ""));
    }
    kubectl("delete", "namespaces,persistentvolumes", "--selector=" + OURS, "--timeout=3m");
  }
}
