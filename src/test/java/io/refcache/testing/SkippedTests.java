package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Writes into {@code target/skipped-tests}, for all JVMs of a Maven run: {@code summary}, which
 * Maven prints last, and {@code needs}, the tests that asked for an optional program.
 */
public final class SkippedTests implements TestExecutionListener {
  private static final Path FOLDER = Path.of("target", "skipped-tests");
  private static final Set<TestIdentifier> RUNNING = ConcurrentHashMap.newKeySet();
  private static final Set<String> NOTED = ConcurrentHashMap.newKeySet();

  /** Any thread may ask, so it counts for all tests that are running or, if none, their class. */
  static void noteNeed() {
    List<TestSource> running = RUNNING.stream().flatMap(id -> id.getSource().stream()).toList();
    boolean inMethod = running.stream().anyMatch(MethodSource.class::isInstance);
    running.stream()
        .filter(source -> inMethod ? source instanceof MethodSource : source instanceof ClassSource)
        .map(SkippedTests::selector)
        .filter(NOTED::add)
        .forEach(test -> append("needs", test));
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    RUNNING.add(test);
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    noteSkip(test, reason);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    RUNNING.remove(test);
    if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
      noteSkip(test, result.getThrowable().map(Throwable::getMessage).orElse("Aborted"));
    }
  }

  private static void noteSkip(TestIdentifier test, String reason) {
    TestSource source = test.getSource().orElse(null);
    String name =
        source instanceof MethodSource method
            ? method.getJavaClass().getSimpleName()
            : source instanceof ClassSource type
                ? type.getJavaClass().getSimpleName()
                : test.getDisplayName();
    append("skips", reason.replaceAll("\\s+", " ") + "\t" + name);
  }

  /** As {@code -Dtest} takes it. */
  private static String selector(TestSource source) {
    if (source instanceof MethodSource method) {
      return method.getJavaClass().getSimpleName() + "#" + method.getMethodName();
    }
    return ((ClassSource) source).getJavaClass().getSimpleName();
  }

  private static synchronized void append(String name, String line) {
    Path file = FOLDER.resolve(name);
    try {
      Files.createDirectories(FOLDER);
      try (var channel = FileChannel.open(file, CREATE, APPEND);
          var lock = channel.lock()) {
        channel.write(UTF_8.encode(line + "\n"));
        if (name.equals("skips")) {
          Files.writeString(FOLDER.resolve("summary"), summary(Files.readAllLines(file)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String summary(List<String> skips) {
    var text = new StringBuilder("Some tests were skipped.\n");
    skips.stream()
        .map(line -> line.split("\t", 2))
        .collect(
            groupingBy(
                skip -> skip[0],
                TreeMap::new,
                mapping(skip -> skip[1], toCollection(TreeSet::new))))
        .forEach(
            (reason, tests) ->
                text.append("  %s%n      in %s%n".formatted(reason, String.join(", ", tests))));
    return text
        + "On Debian, '.ci/install DIR' as root installs all programs. Then put DIR/bin on the PATH.\n";
  }
}
