package io.refcache.settings.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.collect.Sets;
import com.google.common.hash.HashCode;
import io.smallrye.config.AbstractLocationConfigSourceLoader;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigValue;
import org.eclipse.microprofile.config.spi.ConfigSource;

/**
 * The files that Quarkus documents, with its priorities: {@code .env}, {@code
 * config/application.properties}, those of {@code quarkus.config.locations}, and their profiles'.
 * Its loader skips what it cannot see or does not know. Here that is a problem.
 */
public final class SettingsFiles {
  private static final String LOCATIONS = "quarkus.config.locations";
  private static final Path NESSIES_FILE = Path.of("/deployments/config/application.properties");
  private static final int DOT_ENV_ORDINAL = 295;
  private static final int PROPERTIES_ORDINAL = 260;
  private static final int URL_TIMEOUT_MILLIS = 30_000;
  private static final Pattern OF_A_PROFILE = Pattern.compile("application-([^.]+)\\.properties");
  private static final String LIKELY_ENDING = "(\\.(properties|ya?ml|txt|conf|ini|toml|json))+\\s*";

  private static final Pattern MENTION =
      Pattern.compile("(?im)^[^#\n]*(nessie|refcache|quarkus)[._:\\]]");

  private final Path folder;
  private final Set<String> exported;
  private final Set<Path> read = new HashSet<>();
  private final Map<Path, HashCode> digests = new HashMap<>();

  /** Those that are missing too, since they may appear. */
  private final Set<Path> sought = new HashSet<>();

  private final List<ConfigSource> sources = new ArrayList<>();
  private final Set<String> problems = new LinkedHashSet<>();

  /**
   * Reads the files.
   *
   * @param folder the working directory
   * @param exported the names of the environment's variables
   * @param others the other sources, which may choose profiles and locations
   */
  public SettingsFiles(Path folder, Set<String> exported, SmallRyeConfigBuilder others) {
    this.folder = folder;
    this.exported = exported;
    Path dotEnv = folder.resolve(".env");
    Path main = folder.resolve("config/application.properties");
    sought.addAll(List.of(dotEnv, main));
    // Python's virtual environments are often called .env.
    if (!Files.isDirectory(dotEnv)) {
      others.withSources(new Loader(true).load(dotEnv.toUri().toString(), DOT_ENV_ORDINAL));
    }
    others.withSources(new Loader(false).load(main.toUri().toString(), PROPERTIES_ORDINAL));
    others.withSources(readSecrets());
    ConfigSourceFactory located = context -> locate(context.getValue(LOCATIONS));
    SmallRyeConfig config = others.withSources(located).build();

    for (Path path : List.of(dotEnv, main.getParent(), main)) {
      if (Files.isSymbolicLink(path) && !Files.exists(path)) {
        problem(path, "is a link to nothing");
      }
    }
    if (Files.isDirectory(main)) {
      problem(main, "is a folder, as Docker makes one when the file to mount is missing");
    }
    findUnread(folder.resolve("config"), config.getProfiles());
    for (Path location : localLocations(config.getConfigValue(LOCATIONS))) {
      if (Files.isDirectory(location)) {
        findUnread(location, config.getProfiles());
      } else if (!read.contains(location)) {
        problem(
            location,
            "is in %s, but %s"
                .formatted(
                    LOCATIONS,
                    Files.exists(location) ? "does not end in .properties" : "cannot be found"));
      }
    }
    List<String> misplaced = new ArrayList<>(List.of(".env.txt", "config"));
    config.getProfiles().forEach(profile -> misplaced.add(".env-" + profile));
    if (!Files.exists(main, NOFOLLOW_LINKS)) {
      misplaced.add("application.properties");
    }
    misplaced.forEach(name -> refuseIfUnread(folder.resolve(name)));
    if (Files.isRegularFile(NESSIES_FILE) && !read.contains(NESSIES_FILE)) {
      problem(
          NESSIES_FILE,
          "is where Nessie's image reads settings; set QUARKUS_CONFIG_LOCATIONS="
              + NESSIES_FILE.getParent()
              + ", or mount it at "
              + main);
    }
  }

  public List<ConfigSource> sources() {
    return sources;
  }

  public Collection<String> problems() {
    return problems;
  }

  /** The local files as they were read. */
  public FileDigests contents() {
    return new FileDigests(digests);
  }

  /** The same files as they are now, with any new secret. */
  public FileDigests contentsNow() {
    try {
      return FileDigests.of(Sets.union(sought, Set.copyOf(SecretsFolder.files(folder))));
    } catch (IOException e) {
      return FileDigests.of(sought);
    }
  }

  private List<ConfigSource> readSecrets() {
    List<ConfigSource> secrets = new ArrayList<>();
    Path reading = folder.resolve(SecretsFolder.NAME);
    try {
      for (Path file : SecretsFolder.files(folder)) {
        reading = file;
        FileSource source = SecretsFolder.source(file, readNoting(file));
        problems.addAll(source.file().problems());
        secrets.add(source);
      }
    } catch (IOException e) {
      cannotRead(reading, e);
    }
    sources.addAll(secrets);
    return secrets;
  }

  private byte[] readNoting(Path file) throws IOException {
    sought.add(file);
    byte[] content = Files.readAllBytes(file);
    digests.put(file, FileDigests.digest(content));
    return content;
  }

  private List<ConfigSource> locate(ConfigValue locations) {
    List<ConfigSource> found = new ArrayList<>();
    for (String location : split(locations)) {
      try {
        found.addAll(new Loader(false).load(location, locations.getSourceOrdinal()));
      } catch (IllegalArgumentException e) {
        problems.add(
            "%s: cannot read \"%s\"; expected the path or URL of a readable file or folder, with / and with %%20 for a space"
                .formatted(LOCATIONS, location.replaceFirst("//[^/]*@", "//")));
      }
    }
    return found;
  }

  private List<Path> localLocations(ConfigValue locations) {
    List<Path> paths = new ArrayList<>();
    for (String location : split(locations)) {
      try {
        URI uri = URI.create(location);
        if (uri.getScheme() == null || uri.getScheme().equals("file")) {
          paths.add(
              (uri.getScheme() == null ? folder.resolve(uri.getPath()) : Path.of(uri)).normalize());
        }
      } catch (IllegalArgumentException e) {
        // Loading it has failed too, and said so.
      }
    }
    return paths;
  }

  private static List<String> split(ConfigValue list) {
    String text = list == null || list.getValue() == null ? "" : list.getValue();
    return Stream.of(text.split(",")).map(String::strip).filter(item -> !item.isEmpty()).toList();
  }

  /** Beside a file that is read, one with a name of its own is a backup, or another node's. */
  private void findUnread(Path directory, List<String> profiles) {
    if (!Files.isDirectory(directory)) {
      return;
    }
    String ownNames = String.join("|", profiles.stream().map(Pattern::quote).toList());
    boolean anyRead = read.stream().anyMatch(file -> file.toString().endsWith(".properties"));
    String likely = "(?i)" + (anyRead ? "application(-(" + ownNames + "))?" : ".*") + LIKELY_ENDING;
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.sorted().filter(file -> !read.contains(file)).toList()) {
        String name = file.getFileName().toString();
        Matcher profile = OF_A_PROFILE.matcher(name);
        if (!profile.matches() || profiles.contains(profile.group(1))) {
          if (name.matches(likely)) {
            refuseIfUnread(file);
          }
        } else if (Files.isReadable(file)) {
          // It has no effect. As a source, it is checked like settings that start with the profile.
          var inactive = SettingsFile.properties(nameOf(file), Files.readAllBytes(file));
          sources.add(
              new FileSource.OfProperties(
                  inactive.accessUnder(profile.group(1)), file.toUri().toURL(), 1));
        }
      }
    } catch (IOException e) {
      // A folder that may be entered but not listed hides no file that is read.
    }
    if (!Files.isExecutable(directory)) {
      problem(directory, "cannot be read: permission denied");
    }
  }

  private void refuseIfUnread(Path file) {
    if (read.contains(file) || !Files.isRegularFile(file)) {
      return;
    }
    try (InputStream in = Files.newInputStream(file)) {
      if (MENTION.matcher(new String(in.readNBytes(1 << 20), UTF_8).replace("\0", "")).find()) {
        problem(
            file,
            "has settings, but is not read; write them as name=value in"
                + " config/application.properties, and remove this file");
      }
    } catch (IOException e) {
      cannotRead(file, e);
    }
  }

  private void cannotRead(Path file, IOException failure) {
    String cause =
        failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage();
    problem(file, "cannot be read: " + cause);
  }

  private void problem(Path file, String cause) {
    problems.add(nameOf(file) + ": " + cause);
  }

  private String nameOf(Path file) {
    return (file.startsWith(folder) ? folder.relativize(file) : file).toString();
  }

  /** Leaves finding files, and those of their profiles, to Quarkus's library. */
  private final class Loader extends AbstractLocationConfigSourceLoader {
    private final boolean variables;

    Loader(boolean variables) {
      this.variables = variables;
    }

    List<ConfigSource> load(String location, int ordinal) {
      return loadConfigSources(location, ordinal);
    }

    @Override
    protected String[] getFileExtensions() {
      return new String[] {variables ? "" : "properties"};
    }

    @Override
    protected List<ConfigSource> tryClassPath(URI uri, int ordinal, ClassLoader loader) {
      return List.of();
    }

    @Override
    protected ConfigSource loadConfigSource(URL url, int ordinal) throws IOException {
      String name = url.getPath();
      byte[] content = {};
      if (url.getProtocol().equals("file")) {
        Path path = Path.of(URI.create(url.toString())).normalize();
        name = nameOf(path);
        try {
          content = readNoting(path);
        } catch (IOException e) {
          if (!Files.exists(path, NOFOLLOW_LINKS)) {
            throw e;
          }
          cannotRead(path, e);
        }
        read.add(path);
      } else {
        URLConnection connection = url.openConnection();
        connection.setConnectTimeout(URL_TIMEOUT_MILLIS);
        connection.setReadTimeout(URL_TIMEOUT_MILLIS);
        try (InputStream in = connection.getInputStream()) {
          content = in.readAllBytes();
        }
      }
      FileSource source =
          variables
              ? new FileSource.OfVariables(SettingsFile.variables(name, content, exported), ordinal)
              : new FileSource.OfProperties(SettingsFile.properties(name, content), url, ordinal);
      problems.addAll(source.file().problems());
      sources.add(source);
      return source;
    }
  }
}
