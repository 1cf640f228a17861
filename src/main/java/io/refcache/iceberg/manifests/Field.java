package io.refcache.iceberg.manifests;

import java.util.EnumSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The fields of a manifest's entry, with their ids in Iceberg's specification. */
enum Field {
  STATUS(0, Numbers.Builder::new),
  SNAPSHOT(1, Numbers.Builder::new),
  SEQUENCE(3, Numbers.Builder::new),
  FILE_SEQUENCE(4, Numbers.Builder::new),
  CONTENT(134, Numbers.Builder::new),
  PATH(100, Blobs.Builder::new),
  /** Kept as its place in {@link FileEntry#FORMATS}. */
  FORMAT(101, Numbers.Builder::new),
  RECORDS(103, Numbers.Builder::new),
  SIZE(104, Numbers.Builder::new),
  KEY(131, Blobs.Builder::new),
  SPLITS(132, NumberLists.Builder::new),
  EQUALITY_IDS(135, NumberLists.Builder::new),
  SORT_ORDER(140, Numbers.Builder::new),
  FIRST_ROW(142, Numbers.Builder::new),
  REFERENCED(143, Blobs.Builder::new),
  OFFSET(144, Numbers.Builder::new),
  LENGTH(145, Numbers.Builder::new),
  /** In no file: the hash code of the path to which a delete file is confined. */
  TARGET(Integer.MIN_VALUE, Numbers.Builder::new),
  /** In a file, this and those below have a value for each field or column. */
  PARTITION(102, Blobs.Builder::new),
  COLUMN_SIZE(108, Numbers.Builder::new),
  VALUES(109, Numbers.Builder::new),
  NULLS(110, Numbers.Builder::new),
  NANS(137, Numbers.Builder::new),
  LOWER(125, Blobs.Builder::new),
  UPPER(128, Blobs.Builder::new);

  static final List<Field> OF_FILE = List.copyOf(EnumSet.range(STATUS, TARGET));
  static final List<Field> OF_COLUMN = List.copyOf(EnumSet.range(COLUMN_SIZE, UPPER));

  /** In the order of the constants. */
  static final List<Integer> IDS = Stream.of(values()).map(field -> field.id).toList();

  private final int id;

  @SuppressWarnings("ImmutableEnumChecker") // Constructors.
  final Supplier<Values.Builder> builder;

  Field(int id, Supplier<Values.Builder> builder) {
    this.id = id;
    this.builder = builder;
  }
}
