package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code ./release} makes. The other tests on the cluster install its charts and images. */
@Tag("cluster")
class ArtefactsIT {
  private static final String SERVICE = "refcache-" + Cluster.VERSION;
  private static final String OPERATOR = "refcache-operator-" + Cluster.VERSION;

  @BeforeAll
  static void build() {
    ClusterFolder.require();
  }

  @Test
  void eachFileHasItsChecksum() {
    assertThat(
            inRelease("sha256sum --check SHA256SUMS").lines().map(line -> line.replace(": OK", "")))
        .containsExactlyInAnyOrder(
            SERVICE + ".tar.gz",
            SERVICE + ".oci.tar",
            SERVICE + ".tgz",
            SERVICE + ".cdx.json",
            OPERATOR + ".oci.tar",
            OPERATOR + ".tgz",
            OPERATOR + ".cdx.json");
  }

  @Test
  void theBillsOfMaterialsNameEachLibrary() throws IOException {
    assertThat(
            inRelease("tar -tzf " + SERVICE + ".tar.gz")
                .lines()
                .filter(file -> file.matches(".*/app/lib/.*[.]jar")))
        .isNotEmpty()
        .allSatisfy(isIn(SERVICE));
    try (Stream<Path> libraries = Files.list(Path.of("operator/target/lib"))) {
      assertThat(libraries.map(Path::toString)).isNotEmpty().allSatisfy(isIn(OPERATOR));
    }
  }

  @Test
  void theOperatorsImageRefusesAHelmWithAnotherChecksum() {
    assertThat(buildOperator("--platform=linux/amd64").fails()).contains("did NOT match");
  }

  @Test
  void theOperatorsImageBuildsForArm() {
    String checksum =
        inRelease("sha256sum " + ClusterFolder.FOLDER + "/stand-ins/mirror/*-arm64.tar.gz")
            .substring(0, 64);

    assertThat(
            buildOperator("--platform=linux/arm64", "--build-arg=HELM_SHA256_amd64=" + checksum)
                .fails())
        .contains("did NOT match");
    buildOperator("--platform=linux/arm64", "--build-arg=HELM_SHA256_arm64=" + checksum).succeeds();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"name", "Registry.example.com/Data", "example.com/a|b", "example.com/data:1"})
  void aReleaseNeedsARegistry(String wrong) {
    assertThat(
            Command.start(System.getenv(), "bash", List.of("release", "--packaged", wrong)).fails())
        .contains("is no registry");
  }

  private static Consumer<String> isIn(String name) {
    List<String> libraries =
        Release.parse(Command.read(ClusterFolder.release().resolve(name + ".cdx.json")))
            .get("components")
            .valueStream()
            .map(each -> each.get("name").asText() + "-" + each.get("version").asText())
            .toList();
    return file -> assertThat(libraries.stream().anyMatch(file::contains)).as(file).isTrue();
  }

  private static Command buildOperator(String... options) {
    return ClusterFolder.script(
        "build",
        Stream.concat(Stream.of("--file=operator/Dockerfile"), Stream.of(options)).toList());
  }

  private static String inRelease(String script) {
    return Command.start(
            System.getenv(),
            "sh",
            List.of("-c", "cd \"$0\" && " + script, ClusterFolder.release().toString()))
        .succeeds();
  }
}
