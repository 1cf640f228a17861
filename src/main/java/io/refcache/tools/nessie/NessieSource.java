package io.refcache.tools.nessie;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.catalog.reads.Revision;
import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.RefType;
import io.refcache.tools.MaintenanceException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.DiffResponse;
import org.projectnessie.model.EntriesResponse;
import org.projectnessie.model.LogResponse;
import org.projectnessie.model.NessieConfiguration;
import org.projectnessie.model.Operation;
import org.projectnessie.model.PaginatedResponse;
import org.projectnessie.model.Reference;
import org.projectnessie.model.ReferencesResponse;
import org.projectnessie.model.RepositoryConfig;
import org.projectnessie.model.RepositoryConfigResponse;

/** Reads a server of Nessie's API v2. Commits are named by hash alone, since refs may move. */
public final class NessieSource {
  /** Paths are relative to {@code /api/v2}. */
  public interface Server {
    String url();

    /** The body of an answer with status 200. It may be cut off anywhere past {@code mostBytes}. */
    byte[] get(String path, int mostBytes);

    /** Whether the answer is 404. */
    boolean lacks(String path);
  }

  private static final int ITEMS_PER_PAGE = 1000;

  private final Server server;
  private final NessieConfiguration configuration;
  private final Pager shortHistory;
  private final Pager fullHistory;

  /** Asks the server for its configuration. */
  public NessieSource(Server server) {
    this.server = server;
    this.shortHistory = new Pager(server);
    this.fullHistory = new Pager(server);
    this.configuration = new Pager(server).whole("/config", NessieConfiguration.class);
  }

  public String defaultBranch() {
    return Objects.requireNonNullElse(configuration.getDefaultBranch(), "main");
  }

  /** Tells this repository from others, whatever URL it is reached by. */
  String identity() {
    Instant created = configuration.getRepositoryCreationTimestamp();
    return created != null ? created.toString() : server.url();
  }

  Instant createdAt() {
    return Objects.requireNonNullElseGet(
        configuration.getOldestPossibleCommitTimestamp(), Instant::now);
  }

  Map<String, String> configs() {
    String path = "/config/repository?type=" + RepositoryConfig.Type.GARBAGE_COLLECTOR.name();
    var documents = new HashMap<String, String>();
    for (RepositoryConfig config :
        new Pager(server).whole(path, RepositoryConfigResponse.class).getConfigs()) {
      documents.put(config.getType().name(), new String(SourceJson.write(config), UTF_8));
    }
    return documents;
  }

  List<NamedTip> refs() {
    var refs = new LinkedHashMap<String, NamedTip>();
    readPages(
        "/trees?",
        ReferencesResponse.class,
        page -> page.getReferences().forEach(ref -> refs.put(ref.getName(), convert(ref))));
    return List.copyOf(refs.values());
  }

  /** A listing leaves out a ref that the token may not view, but asking for it gives 403. */
  boolean lacks(String ref) {
    return server.lacks("/trees/" + URLEncoder.encode(ref, UTF_8));
  }

  /** The first-parent history from {@code newest}: at least that commit, at most {@code count}. */
  List<LogResponse.LogEntry> history(Hash newest, int count, boolean withOperations) {
    String path =
        "/trees/@%s/history?fetch=%s&".formatted(newest, withOperations ? "ALL" : "MINIMAL");
    List<LogResponse.LogEntry> entries =
        (withOperations ? fullHistory : shortHistory)
            .get(path, count, LogResponse.class)
            .getLogEntries();
    if (entries.isEmpty() || !idOf(entries.get(0)).equals(newest)) {
      throw new MaintenanceException("The source gave no history for commit " + newest + ".");
    }
    return entries;
  }

  /** The contents of a commit, a page at a time. */
  void contents(Hash commit, Consumer<Map<ContentKey, Content>> pages) {
    readPages(
        "/trees/@" + commit + "/entries?content=true&",
        EntriesResponse.class,
        page -> {
          var contents = new HashMap<ContentKey, Content>();
          for (EntriesResponse.Entry entry : page.getEntries()) {
            Content content = entry.getContent();
            if (content == null) {
              throw new MaintenanceException(
                  "The source lists '%s' without its content. Use a token that may read everything."
                      .formatted(entry.getName()));
            }
            contents.put(entry.getName(), ContentIds.canonical(entry.getName(), content));
          }
          pages.accept(contents);
        });
  }

  /** What the keys that differ between two commits hold in the second, a page at a time. */
  void changes(Hash from, Hash to, Consumer<Map<ContentKey, Optional<Content>>> pages) {
    readPages(
        "/trees/@" + from + "/diff/@" + to + "?",
        DiffResponse.class,
        page -> {
          var changes = new HashMap<ContentKey, Optional<Content>>();
          for (DiffResponse.DiffEntry diff : page.getDiffs()) {
            Optional<Content> after = canonical(diff.getKey(), diff.getTo());
            if (!after.equals(canonical(diff.getKey(), diff.getFrom()))) {
              changes.put(diff.getKey(), after);
            }
          }
          pages.accept(changes);
        });
  }

  private static Optional<Content> canonical(ContentKey key, @Nullable Content content) {
    return Optional.ofNullable(content).map(present -> ContentIds.canonical(key, present));
  }

  static List<Operation> operationsOf(LogResponse.LogEntry entry) {
    return Objects.<List<Operation>>requireNonNullElse(entry.getOperations(), List.of()).stream()
        .map(
            operation ->
                operation instanceof Operation.Put put
                    ? Operation.Put.of(
                        put.getKey(), ContentIds.canonical(put.getKey(), put.getContent()))
                    : operation)
        .toList();
  }

  static Hash idOf(LogResponse.LogEntry entry) {
    return Hash.parse(String.valueOf(entry.getCommitMeta().getHash()));
  }

  /** The first parent, which is the empty hash for a root, and then any merged ones. */
  static List<Hash> parentsOf(LogResponse.LogEntry entry) {
    List<String> parents = entry.getCommitMeta().getParentCommitHashes();
    return Stream.concat(parents.stream(), Stream.ofNullable(entry.getParentCommitHash()))
        .map(Hash::parse)
        .distinct()
        .toList();
  }

  private NamedTip convert(Reference ref) {
    Revision checked = Revision.of(ref.getName(), ref.getHash(), defaultBranch());
    return new NamedTip(
        ref.getName(),
        RefType.valueOf(ref.getType().name()),
        Objects.requireNonNullElse(checked.start(), Hash.EMPTY));
  }

  private <T extends PaginatedResponse> void readPages(
      String path, Class<T> type, Consumer<T> pages) {
    var pager = new Pager(server);
    T page = pager.get(path, ITEMS_PER_PAGE, type);
    pages.accept(page);
    while (page.isHasMore()) {
      String token = URLEncoder.encode(String.valueOf(page.getToken()), UTF_8);
      page = pager.get(path + "page-token=" + token + "&", ITEMS_PER_PAGE, type);
      pages.accept(page);
    }
  }
}
