# What Refcache adds to API v2 of the OpenAPI document in nessie-model.
info:
  title: Refcache
  version: 2.2.0
  description: Nessie API v2, with entity tags, idempotency keys, watches and usage counts.
# Relative to the document, so that it holds behind a proxy with a path prefix.
servers:
  - url: ../api
paths:
  /v2/trees/{ref}/watch:
    get:
      tags: [v2]
      operationId: watchReference
      summary: Follow the tip of a branch or tag
      parameters:
        - name: ref
          in: path
          required: true
          description: A name, or name@hash with the tip that the client knows.
          schema: {type: string}
        - name: Last-Event-ID
          in: header
          description: The tip that the client knows. Wins over the hash in the path.
          schema: {type: string}
      responses:
        "200":
          description: A `reference` event for each new tip seen, and `deleted` if the ref goes.
          content:
            text/event-stream:
              schema: {type: string}
        "404": {description: There is no such ref.}
        "429": {description: The node has too many watchers.}
read:
  parameter:
    name: If-None-Match
    in: header
    description: The ETag of an earlier answer to the same request.
    schema: {type: string}
  responses:
    "304": {description: The answer has not changed.}
write:
  parameter:
    name: Idempotency-Key
    in: header
    description: A retry with the same key gets the first result, from any node.
    schema: {type: string, minLength: 1, maxLength: 255}
  responses:
    "503": {description: The outcome is unknown. Retry with the same key.}
