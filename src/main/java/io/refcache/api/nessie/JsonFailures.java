package io.refcache.api.nessie;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.google.common.base.Throwables;
import io.refcache.api.http.JsonSyntax;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.RepositoryConfig;
import org.projectnessie.model.types.ContentTypes;
import org.projectnessie.model.types.RepositoryConfigTypes;

/** Says where a request body is wrong and what was expected, in terms of JSON, not of Java. */
final class JsonFailures {
  private static final Pattern MISSING =
      Pattern.compile("required attributes are not set \\[(.*)]");

  private JsonFailures() {}

  static String explain(Exception failure) {
    return "The request body is not valid" + place(failure) + ": " + cause(failure);
  }

  private static String place(Exception failure) {
    var place = new StringBuilder();
    // The model reads commit metadata with a parser of its own, whose failure has the rest.
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof JsonMappingException mapping) {
        for (var step : mapping.getPath()) {
          place.append(place.isEmpty() ? " at $" : "");
          place.append(
              step.getIndex() >= 0 ? "[" + step.getIndex() + "]" : "." + step.getFieldName());
        }
      }
    }
    return place + JsonSyntax.place(failure);
  }

  private static String cause(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null && !(root instanceof DateTimeParseException)) {
      root = root.getCause();
    }
    if (root instanceof UnrecognizedPropertyException unknown) {
      return "unknown field '%s', expected one of %s"
          .formatted(
              unknown.getPropertyName(),
              unknown.getKnownPropertyIds().stream().map(String::valueOf).sorted().toList());
    } else if (root instanceof InvalidTypeIdException type) {
      String id = type.getTypeId();
      return (id == null ? "the field 'type' is missing" : "'type' cannot be '" + id + "'")
          + ", expected one of "
          + typeNames(type.getBaseType().getRawClass());
    } else if (root instanceof MismatchedInputException mismatch) {
      return "expected " + kindOf(mismatch.getTargetType());
    } else if (root instanceof InputCoercionException range) {
      return "expected " + kindOf(range.getTargetType());
    } else if (root instanceof DateTimeParseException time) {
      return "'%s' is not ISO 8601; write a time as 2026-01-31T12:00:00Z, and a duration as PT3H"
          .formatted(time.getParsedString());
    }
    return JsonSyntax.cause(root).orElse(ofTheModel(root));
  }

  private static String ofTheModel(Throwable refusal) {
    String message = String.valueOf(refusal.getMessage());
    Matcher missing = MISSING.matcher(message);
    if (missing.find()) {
      return "required fields are missing: " + missing.group(1);
    } else if (message.contains("cut-off-policy must be")) {
      return "a cut-off policy is a number of commits, a duration such as PT3H, or a time such as 2026-01-31T12:00:00Z";
    } else if (refusal instanceof NullPointerException) {
      // The builders report a null by the name of the field alone.
      boolean named = refusal.getMessage() != null && message.matches("\\w+( element| key)?");
      return (named ? message : "a value") + " must not be null";
    }
    boolean forUsers =
        refusal instanceof IllegalArgumentException || refusal instanceof IllegalStateException;
    return forUsers ? message : "the value is not of the expected kind";
  }

  private static String kindOf(@Nullable Class<?> type) {
    if (type == null) {
      return "another kind of value";
    } else if (type.isEnum()) {
      return "one of " + List.of(type.getEnumConstants());
    } else if (type == long.class || type == Long.class) {
      return "a whole number of up to 64 bits, with no point or exponent";
    } else if (type == int.class || type == Integer.class) {
      return "a whole number of up to 32 bits, with no point or exponent";
    } else if (type == boolean.class || type == Boolean.class) {
      return "true or false";
    } else if (type == String.class) {
      return "text in double quotes";
    }
    return type.isArray() || Collection.class.isAssignableFrom(type)
        ? "a list, in [ ]"
        : "an object, in { }";
  }

  private static List<String> typeNames(Class<?> base) {
    if (Content.class.isAssignableFrom(base)) {
      return Stream.of(ContentTypes.all())
          .map(Content.Type::name)
          .filter(name -> !name.equals("UNKNOWN"))
          .toList();
    } else if (RepositoryConfig.class.isAssignableFrom(base)) {
      return Stream.of(RepositoryConfigTypes.all())
          .map(RepositoryConfig.Type::name)
          .filter(name -> !name.equals("UNKNOWN"))
          .toList();
    }
    return Stream.ofNullable(base.getAnnotation(JsonSubTypes.class))
        .flatMap(types -> Stream.of(types.value()))
        .flatMap(type -> Stream.ofNullable(type.value().getAnnotation(JsonTypeName.class)))
        .map(JsonTypeName::value)
        .toList();
  }
}
