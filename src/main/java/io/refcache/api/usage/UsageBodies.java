package io.refcache.api.usage;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.refcache.model.RefType;
import io.refcache.model.usage.RefUsage;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageGap;
import io.refcache.usage.report.CallerReport;
import io.refcache.usage.report.TableReports.TableUsage;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The bodies of the usage routes. The OpenAPI document has their names. */
public final class UsageBodies {
  private UsageBodies() {}

  /** The counts of one ref or table. */
  public record UsageTotal(
      @JsonUnwrapped Usage usage,
      @Schema(description = "Whether amounts that wait on other nodes may be missing.")
          boolean partial,
      @Schema(
              nullable = true,
              description = "The ten busiest of the last seven days. Null unless Redis answers.")
          @Nullable List<CallerReport.Top> callers,
      @Schema(
              nullable = true,
              description = "An estimate for each of those days (UTC). Null unless Redis answers.")
          @Nullable List<CallerReport.Day> distinctCallers) {}

  /** A ranking of refs. Only a list of idle ones has pages. */
  @JsonInclude(NON_NULL)
  public record UsageOfReferences(
      List<UsageOfReference> refs,
      @Nullable Boolean hasMore,
      @Nullable String token,
      @Schema(description = "Given if reads may have gone uncounted in the time of 'for'.")
          @Nullable UsageGap gap) {}

  /** A ref in a ranking. */
  public record UsageOfReference(
      String name, RefType type, @JsonUnwrapped Usage usage, Instant lastActive) {
    static UsageOfReference of(RefUsage ref) {
      return new UsageOfReference(ref.name(), ref.type(), ref.usage(), ref.lastActive());
    }
  }

  /** A ranking of tables. Only a list of idle ones has pages. */
  @JsonInclude(NON_NULL)
  public record UsageOfTables(
      List<UsageOfTable> tables, @Nullable Boolean hasMore, @Nullable String token) {}

  /** A table in a ranking. */
  public record UsageOfTable(String key, @JsonUnwrapped Usage usage) {
    static UsageOfTable of(TableUsage table) {
      return new UsageOfTable(table.key().toPathStringEscaped(), table.usage());
    }
  }
}
