package io.refcache.api.usage;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.api.http.Paging;
import io.refcache.model.usage.RefUsage;
import io.refcache.model.usage.Usage;
import io.refcache.usage.UsageAnswer;
import io.refcache.usage.report.CallerReport;
import io.refcache.usage.report.TableReports.TableUsage;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The bodies of the usage routes. */
public final class UsageJson {
  private UsageJson() {}

  /** An item of a ranking of refs. */
  public static ObjectNode ref(RefUsage ref) {
    ObjectNode json = object().put("name", ref.name()).put("type", ref.type().name());
    return with(json, ref.usage()).put("lastActive", ref.lastActive().toString());
  }

  static ObjectNode table(TableUsage table) {
    return with(object().put("key", table.key().toPathStringEscaped()), table.usage());
  }

  static ObjectNode total(UsageAnswer answer, @Nullable CallerReport callers) {
    ObjectNode json = with(object(), answer.usage()).put("partial", answer.partial());
    if (callers == null) {
      return json.putNull("callers").putNull("distinctCallers");
    }
    ArrayNode top = json.putArray("callers");
    for (CallerReport.Top caller : callers.top()) {
      top.addObject()
          .put("name", caller.name())
          .put("signedIn", caller.signedIn())
          .put("requests", caller.requests());
    }
    ArrayNode days = json.putArray("distinctCallers");
    for (CallerReport.Day day : callers.days()) {
      days.addObject().put("day", day.day().toString()).put("callers", day.callers());
    }
    return json;
  }

  static <T> ObjectNode list(String field, List<T> items, Function<T, ObjectNode> item) {
    ObjectNode json = object();
    json.putArray(field).addAll(items.stream().map(item).toList());
    return json;
  }

  /** Adds the fields with which the listings of the Nessie API tell of a next page. */
  static ObjectNode paged(ObjectNode list, @Nullable String position) {
    list.put("hasMore", position != null);
    return position == null ? list : list.put("token", Paging.token(position));
  }

  private static ObjectNode with(ObjectNode json, Usage usage) {
    return json.put("reads", usage.reads())
        .put("commits", usage.commits())
        .put("lastRead", Objects.toString(usage.lastRead(), null))
        .put("lastCommit", Objects.toString(usage.lastCommit(), null));
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
