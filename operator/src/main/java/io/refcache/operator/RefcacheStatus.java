package io.refcache.operator;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The status of a {@link Refcache}. Its definition in the operator's chart describes the fields.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record RefcacheStatus(
    long observedGeneration,
    int replicas,
    int readyNodes,
    int cachingNodes,
    @Nullable String selector,
    @Nullable String version,
    @Nullable String rotatedTokens,
    Map<String, JobResult> jobs,
    List<Condition> conditions) {
  static final RefcacheStatus NONE =
      new RefcacheStatus(0, 0, 0, 0, null, null, null, Map.of(), List.of());

  public RefcacheStatus {
    jobs = requireNonNullElse(jobs, Map.of());
    conditions = requireNonNullElse(conditions, List.of());
  }

  /** The last run of a schedule that has ended. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record JobResult(
      String job,
      String result,
      String time,
      @Nullable String message,
      @Nullable String lastSuccessTime) {}

  Optional<Condition> condition(String type) {
    return conditions.stream().filter(each -> each.getType().equals(type)).findAny();
  }
}
