package io.refcache.iceberg.planning;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;

/**
 * Reads a filter's values by the type of their column, since JSON does not give theirs. Java sends
 * dates and times as numbers, PyIceberg as text, and fractions as text too. Nothing is rounded.
 */
final class Literals {
  private static final int LONGEST_NUMBER = 400;

  /** A time that has no zone is in UTC, and a day begins at midnight. */
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendOffset("+HH:mm", "Z")
          .optionalEnd()
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Literals() {}

  static Object of(JsonNode json, Type type, String column) {
    try {
      checkArgument(json.isValueNode() && !json.isNull());
      return read(json, json.asText(), type);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new BadRequestException(
          "The filter compares the column '%s' with %s, which is no value of the type %s.%s",
          column,
          Ascii.truncate(json.toString(), 100, "..."),
          type,
          json.isNumber() && type instanceof Types.TimestampNanoType
              ? " A number could count microseconds or nanoseconds, so give the time as text."
              : "");
    }
  }

  private static Object read(JsonNode json, String text, Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> {
        checkArgument(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
        yield Boolean.valueOf(text);
      }
      case INTEGER, LONG -> decimal(text, 0).longValueExact();
      case FLOAT, DOUBLE -> fraction(text, type);
      case DECIMAL -> decimal(text, ((Types.DecimalType) type).scale());
      case STRING -> {
        checkArgument(json.isTextual());
        yield text;
      }
      case DATE ->
          json.isNumber() ? decimal(text, 0).intValueExact() : DateTimeUtil.isoDateToDays(text);
      case TIME ->
          json.isNumber()
              ? decimal(text, 0).longValueExact()
              : micros(Duration.ofNanos(LocalTime.parse(text).toNanoOfDay()));
      case TIMESTAMP ->
          json.isNumber() ? decimal(text, 0).longValueExact() : micros(sinceEpoch(text));
      case TIMESTAMP_NANO -> Expressions.nanos(sinceEpoch(text).toNanos());
      case UUID -> {
        byte[] bytes = HexFormat.of().parseHex(text.replace("-", ""));
        checkArgument(bytes.length == 16);
        yield UUIDUtil.convert(bytes);
      }
      case FIXED, BINARY -> {
        checkArgument(json.isTextual());
        yield ByteBuffer.wrap(HexFormat.of().parseHex(text));
      }
      default -> throw new IllegalArgumentException();
    };
  }

  private static BigDecimal decimal(String text, int scale) {
    checkArgument(text.length() <= LONGEST_NUMBER);
    var number = new BigDecimal(text.strip());
    checkArgument(Math.abs((long) number.scale()) <= LONGEST_NUMBER);
    return number.setScale(scale, RoundingMode.UNNECESSARY);
  }

  private static Object fraction(String text, Type type) {
    double wide = Double.parseDouble(text);
    checkArgument(!Double.isNaN(wide));
    // The library knows what to make of a number that is too large for a float.
    if (type instanceof Types.DoubleType
        || (Double.isFinite(wide) && Float.isInfinite((float) wide))) {
      return wide;
    }
    return Float.parseFloat(text);
  }

  private static Duration sinceEpoch(String text) {
    return Duration.between(
        Instant.EPOCH, OffsetDateTime.parse(text.replace(' ', 'T'), TIMESTAMP).toInstant());
  }

  private static long micros(Duration time) {
    checkArgument(time.getNano() % 1000 == 0);
    return Math.addExact(Math.multiplyExact(time.getSeconds(), 1_000_000), time.getNano() / 1000);
  }
}
