package io.refcache.operator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeTest {
  @ParameterizedTest
  @CsvSource({
    "10.0.0.1:9000, true",
    "110.0.0.1:9000, false",
    "[fd00:0:0:0:0:0:a:1]:9000, true",
    "[fd00:0:0:0:0:0:a:11]:9000, false"
  })
  void aPeerIsKnownByEachOfItsAddresses(String unreachable, boolean isThePeer) {
    Pod pod =
        new PodBuilder()
            .withNewStatus()
            .withPodIP("10.0.0.1")
            .addNewPodIP("10.0.0.1")
            .addNewPodIP("fd00::a:1")
            .endStatus()
            .build();
    String problems = "cat.data.svc: the DNS look-up failed; " + unreachable + ": timeout";
    var node = new Node(new Pod(), new Node.Health("", true, true, "", "", problems, "", ""));

    assertEquals(isThePeer, node.cannotReach(new Node(pod, Node.Health.silent(""))));
  }

  @Test
  void theLastWordsLeaveOutJavasOptions() {
    var container =
        new ContainerStatusBuilder()
            .withNewState()
            .withNewTerminated()
            .withExitCode(1)
            .withReason("Error")
            .withMessage("Picked up JAVA_TOOL_OPTIONS: -Dpassword=secret\nA rule is wrong.")
            .endTerminated()
            .endState()
            .build();
    assertEquals(
        "ended with status 1 (Error): A rule is wrong.", Node.lastWords(container).orElseThrow());
  }
}
