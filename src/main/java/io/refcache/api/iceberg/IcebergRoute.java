package io.refcache.api.iceberg;

import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.format.ViewFormat;
import java.util.List;

/** The routes of the protocol, below {@code /v1/{prefix}}. */
enum IcebergRoute {
  CONFIG("GET", "config"),
  LIST_NAMESPACES("GET", "namespaces"),
  CREATE_NAMESPACE("POST", "namespaces"),
  LOAD_NAMESPACE("GET", "N"),
  NAMESPACE_EXISTS("HEAD", "N"),
  DROP_NAMESPACE("DELETE", "N"),
  UPDATE_NAMESPACE("POST", "N/properties"),
  LIST_TABLES("GET", "N/tables"),
  CREATE_TABLE("POST", "N/tables"),
  REGISTER_TABLE("POST", "N/register"),
  LOAD_TABLE("GET", "N/tables/{table}"),
  TABLE_EXISTS("HEAD", "N/tables/{table}"),
  UPDATE_TABLE("POST", "N/tables/{table}"),
  DROP_TABLE("DELETE", "N/tables/{table}"),
  REPORT_METRICS("POST", "N/tables/{table}/metrics"),
  CREDENTIALS("GET", "N/tables/{table}/credentials"),
  SIGN("POST", "N/tables/{table}/sign"),

  RENAME_TABLE("POST", "tables/rename"),
  COMMIT_TRANSACTION("POST", "transactions/commit"),
  LIST_VIEWS("GET", "N/views"),
  CREATE_VIEW("POST", "N/views"),
  REGISTER_VIEW("POST", "N/register-view"),
  LOAD_VIEW("GET", "N/views/{view}"),
  VIEW_EXISTS("HEAD", "N/views/{view}"),
  UPDATE_VIEW("POST", "N/views/{view}"),
  DROP_VIEW("DELETE", "N/views/{view}"),
  RENAME_VIEW("POST", "views/rename"),
  PLAN_SCAN("POST", "N/tables/{table}/plan"),
  FETCH_SCAN_TASKS("POST", "N/tables/{table}/tasks");

  static final List<IcebergRoute> ALL = List.of(values());

  private final String method;
  private final String path;

  IcebergRoute(String method, String pattern) {
    this.method = method;
    this.path =
        (pattern.equals("config") ? "/v1/" : "/v1/{prefix}/")
            + pattern.replace("N", "namespaces/{namespace}");
  }

  String method() {
    return method;
  }

  /** The method and the path, as the protocol's specification writes them. */
  String endpoint() {
    return method + " " + path;
  }

  MetadataFormat<?> format() {
    return name().contains("VIEW") ? ViewFormat.INSTANCE : TableFormat.INSTANCE;
  }
}
