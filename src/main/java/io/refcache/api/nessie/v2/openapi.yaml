# What Refcache changes in nessie-model's OpenAPI document.
info:
  title: Refcache
  version: 2.2.0
  description: Nessie API v2, with entity tags, idempotency keys, watches, usage counts, a record of changes, and revert.
# Relative to the document, so that it holds behind a proxy with a path prefix.
servers:
  - url: ../api
read:
  parameter:
    name: If-None-Match
    in: header
    description: The ETag of an earlier answer to the same request.
    schema: {type: string}
  responses:
    "304": {description: The answer has not changed.}
merge:
  parameter:
    name: mode
    in: query
    description: How far to combine two sides' changes to one table. By default, each table's own mode.
    schema: {type: string, enum: [safe, snapshot, "off"]}
write:
  parameter:
    name: Idempotency-Key
    in: header
    description: A retry with the same key gets the first result, from any node.
    schema: {type: string, minLength: 1, maxLength: 255}
  responses:
    "503": {description: The outcome is unknown. Retry with the same key.}
