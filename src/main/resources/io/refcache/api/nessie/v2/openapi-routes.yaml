# Refcache's own routes, which OpenApiResource adds to the document.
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
  /usage/refs/{name}:
    get:
      tags: [usage]
      operationId: getReferenceUsage
      summary: The reads and commits of a branch or tag
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/UsageTotal"}
        default: {$ref: "#/components/responses/UsageError"}
  /usage/tables/{key}:
    get:
      tags: [usage]
      operationId: getTableUsage
      summary: The reads and commits of a table or view, on all refs together
      parameters:
        - name: key
          in: path
          required: true
          description: Written as in /contents/{key}.
          schema: {type: string}
        - $ref: "#/components/parameters/UsageRef"
      responses:
        "200": {$ref: "#/components/responses/UsageTotal"}
        default: {$ref: "#/components/responses/UsageError"}
  /usage/busiest/refs:
    get:
      tags: [usage]
      operationId: getBusiestReferences
      summary: The refs with the most reads and commits ever
      parameters:
        - $ref: "#/components/parameters/UsageMaxRecords"
      responses:
        "200": {$ref: "#/components/responses/UsageOfReferences"}
        default: {$ref: "#/components/responses/UsageError"}
  /usage/busiest/tables:
    get:
      tags: [usage]
      operationId: getBusiestTables
      summary: The tables with the most reads and commits ever
      parameters:
        - $ref: "#/components/parameters/UsageRef"
        - $ref: "#/components/parameters/UsageMaxRecords"
      responses:
        "200": {$ref: "#/components/responses/UsageOfTables"}
        default: {$ref: "#/components/responses/UsageError"}
  /usage/idle/refs:
    get:
      tags: [usage]
      operationId: getIdleReferences
      summary: The refs that nobody has used for a time, longest idle first
      parameters:
        - $ref: "#/components/parameters/UsageIdleFor"
        - $ref: "#/components/parameters/UsageMaxRecords"
        - $ref: "#/components/parameters/UsagePageToken"
      responses:
        "200": {$ref: "#/components/responses/UsageOfReferences"}
        default: {$ref: "#/components/responses/UsageError"}
  /usage/idle/tables:
    get:
      tags: [usage]
      operationId: getIdleTables
      summary: The tables that nobody has used for a time, in key order
      parameters:
        - $ref: "#/components/parameters/UsageIdleFor"
        - $ref: "#/components/parameters/UsageRef"
        - $ref: "#/components/parameters/UsageMaxRecords"
        - $ref: "#/components/parameters/UsagePageToken"
      responses:
        "200": {$ref: "#/components/responses/UsageOfTables"}
        default: {$ref: "#/components/responses/UsageError"}
components:
  parameters:
    UsageRef:
      name: ref
      in: query
      description: The ref on which tables are looked for. The default branch if absent.
      schema: {type: string}
    UsageIdleFor:
      name: for
      in: query
      required: true
      description: A duration with a unit, such as 30d. For tables, 400d at most.
      schema: {type: string}
    UsageMaxRecords:
      name: max-records
      in: query
      description: If absent, 20 of the busiest or 1,000 of the idle.
      schema: {type: integer, minimum: 1, maximum: 10000}
    UsagePageToken:
      name: page-token
      in: query
      description: The token of the page before.
      schema: {type: string}
  responses:
    UsageTotal:
      description: The counts and the callers.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/UsageTotal"}
    UsageOfReferences:
      description: Refs that the caller may view.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/UsageOfReferences"}
    UsageOfTables:
      description: Tables that the caller may read.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/UsageOfTables"}
    UsageError:
      description: >-
        The error body of API v2. 404 if there is no such ref or table, or if counting is off.
        503 if the answer needs the database and that is down.
      content:
        application/json:
          schema:
            type: object
            required: [status, reason, message, errorCode]
            properties:
              status: {type: integer}
              reason: {type: string}
              message: {type: string}
              errorCode: {type: string}
  schemas:
    UsageCounts:
      type: object
      required: [reads, commits, lastRead, lastCommit]
      properties:
        reads: {type: integer, format: int64}
        commits: {type: integer, format: int64}
        lastRead: {type: [string, "null"], format: date-time}
        lastCommit: {type: [string, "null"], format: date-time}
    UsageTotal:
      allOf:
        - $ref: "#/components/schemas/UsageCounts"
        - type: object
          required: [partial, callers, distinctCallers]
          properties:
            partial:
              type: boolean
              description: Whether amounts that wait on other nodes may be missing.
            callers:
              type: [array, "null"]
              description: The ten busiest of the last seven days. Null unless Redis answers.
              items:
                type: object
                required: [name, signedIn, requests]
                properties:
                  name: {type: string}
                  signedIn: {type: boolean}
                  requests: {type: integer, format: int64}
            distinctCallers:
              type: [array, "null"]
              description: An estimate for each of those days (UTC). Null unless Redis answers.
              items:
                type: object
                required: [day, callers]
                properties:
                  day: {type: string, format: date}
                  callers: {type: integer, format: int64}
    UsageOfReferences:
      type: object
      required: [refs]
      properties:
        refs:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/UsageCounts"
              - type: object
                required: [name, type, lastActive]
                properties:
                  name: {type: string}
                  type: {type: string, enum: [BRANCH, TAG]}
                  lastActive: {type: string, format: date-time}
        hasMore: {type: boolean, description: In idle lists only.}
        token: {type: string, description: Given if hasMore is true.}
    UsageOfTables:
      type: object
      required: [tables]
      properties:
        tables:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/UsageCounts"
              - type: object
                required: [key]
                properties:
                  key: {type: string}
        hasMore: {type: boolean, description: In idle lists only.}
        token: {type: string, description: Given if hasMore is true.}
