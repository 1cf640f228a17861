package io.refcache.iceberg.format;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import io.refcache.iceberg.json.ColumnDefaults;
import io.refcache.iceberg.json.JsonTrees;
import io.refcache.iceberg.json.MetadataShapes;
import io.refcache.iceberg.json.ParsedSize;
import io.refcache.support.MemoryAccount;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergView;

/** The metadata of views. */
public final class ViewFormat implements MetadataFormat<ViewMetadata> {
  public static final ViewFormat INSTANCE = new ViewFormat();

  private ViewFormat() {}

  public static ViewMetadata create(CreateViewRequest request, String location) {
    return ViewMetadata.builder()
        .setLocation(location)
        .setProperties(request.properties())
        .setCurrentVersion(request.viewVersion(), request.schema())
        .build();
  }

  @Override
  public Content.Type type() {
    return Content.Type.ICEBERG_VIEW;
  }

  @Override
  public String noun() {
    return "View";
  }

  @Override
  public RuntimeException notFound(ContentKey key) {
    return new NoSuchViewException("View does not exist: %s", Names.of(key));
  }

  @Override
  public Parsed<ViewMetadata> parse(String file, byte[] text, @Nullable Content pointer) {
    ObjectNode json = JsonTrees.read(text);
    ParsedSize size = ParsedSize.of(json);
    MemoryAccount.current().charge(size.besideTree());
    MetadataShapes.VIEW.check(json);
    json.withObjectProperty("properties").remove("nessie.commit.id");
    return new Parsed<>(ViewMetadataParser.fromJson(file, json), size.withText(text.length));
  }

  @Override
  public ByteString toJson(ViewMetadata metadata, @Nullable Consumer<ObjectNode> change) {
    String json = ColumnDefaults.restore(ViewMetadataParser.toJson(metadata));
    if (change == null) {
      return ByteString.copyFromUtf8(json);
    }
    try (var memory = MemoryAccount.current().scope()) {
      ObjectNode tree = JsonTrees.read(json.getBytes(UTF_8));
      change.accept(tree);
      return ByteString.copyFromUtf8(tree.toString());
    }
  }

  @Override
  public IcebergContent pointer(ViewMetadata metadata, String file) {
    checkArgument(
        metadata.version(metadata.currentVersionId()) != null,
        "The current-version-id names none of the versions.");
    checkArgument(
        metadata.schemasById().containsKey(metadata.currentVersion().schemaId()),
        "The current version's schema-id names none of the schemas.");
    return IcebergView.of(file, metadata.currentVersionId(), metadata.currentSchemaId());
  }

  @Override
  public String uuid(ViewMetadata metadata) {
    return metadata.uuid();
  }

  @Override
  public String location(ViewMetadata metadata) {
    return metadata.location();
  }

  @Override
  public Map<String, String> properties(ViewMetadata metadata) {
    return metadata.properties();
  }

  @Override
  public Set<String> addedFiles(@Nullable ViewMetadata before, ViewMetadata after) {
    return Set.of();
  }

  @Override
  public ViewMetadata apply(@Nullable ViewMetadata base, UpdateTableRequest request) {
    if (base == null) {
      throw new IllegalArgumentException("A commit cannot create a view");
    }
    request.requirements().forEach(requirement -> requirement.validate(base));
    ViewMetadata.Builder builder = ViewMetadata.buildFrom(base);
    UpdateRequests.applyEach(request, update -> update.applyTo(builder));
    ViewMetadata updated = builder.build();
    return updated.changes().isEmpty() ? base : updated;
  }

  @Override
  public boolean hasApplied(ViewMetadata metadata, UpdateTableRequest request) {
    return false;
  }
}
