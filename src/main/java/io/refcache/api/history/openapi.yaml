# The routes of this folder, which OpenApiResource adds to the document.
paths:
  /changes:
    get:
      tags: [refcache]
      operationId: getChanges
      summary: The record of all changes of refs, in pages or as a stream
      parameters:
        - {name: cursor, in: query, schema: {type: string}, description: "Of a page or a change. A stream also takes the header Last-Event-ID."}
        - {name: order, in: query, schema: {type: string, enum: [oldest, newest]}, description: "Which come first."}
        - {name: ref, in: query, schema: {type: string}, description: "Only this ref."}
        - {name: key, in: query, schema: {type: string}, description: "Only changes of this key, or of any below it."}
        - {name: caller, in: query, schema: {type: string}, description: "Only changes by this principal."}
        - {name: ref-contains, in: query, schema: {type: string}, description: "Only refs with this text in their name, in any case."}
        - {name: key-contains, in: query, schema: {type: string}, description: "Likewise for a changed key, with dots between its elements."}
        - {name: caller-contains, in: query, schema: {type: string}, description: "Likewise for the principal."}
        - {name: type, in: query, schema: {type: string}, description: "Types of change, with commas."}
        - {name: since, in: query, schema: {type: string, format: date-time}, description: "Inclusive."}
        - {name: until, in: query, schema: {type: string, format: date-time}, description: "Exclusive."}
        - {name: max-records, in: query, schema: {type: integer, minimum: 1, maximum: 1000}, description: "100 if absent."}
        - {name: follow, in: query, schema: {type: boolean}, description: "Answers with server-sent events, named change, lost and expired."}
        - {name: keep-alive, in: query, schema: {type: integer, minimum: 1, maximum: 15}, description: "The seconds after which an idle stream gets a sign of life. 15 if absent."}
      responses:
        "200":
          description: A page, which may be empty although it has more.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ChangePage"}
            text/event-stream:
              schema: {type: string}
        "410": {description: "The cursor is older than the record, or follows a change that a restore of the database has undone."}
        default: {description: The error body of API v2.}
  /diff:
    get:
      tags: [refcache]
      operationId: getTableDiff
      summary: How tables differ, in rows, files and columns
      parameters:
        - {name: from, in: query, schema: {type: string}, description: "A revision. The default branch if absent."}
        - {name: to, in: query, required: true, schema: {type: string}, description: "A revision."}
        - {name: since-fork, in: query, schema: {type: boolean}, description: "Compares with the merge base of the two."}
        - {name: key, in: query, schema: {type: string}, description: "Only this key, and those below it."}
        - {name: renames, in: query, schema: {type: boolean}, description: "Follows contents by their ids, which gives the changes RENAMED and REPLACED."}
        - {name: max-records, in: query, schema: {type: integer, minimum: 1, maximum: 250}, description: "50 if absent."}
        - {name: page-token, in: query, schema: {type: string}, description: "The token of the page before."}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TableDiffPage"}
        default: {description: The error body of API v2.}
  /review:
    get:
      tags: [refcache]
      operationId: getReview
      summary: Both sides of a merge, or what became of a merged branch's changes
      parameters:
        - {name: source, in: query, required: true, schema: {type: string}, description: "A revision."}
        - {name: target, in: query, schema: {type: string}, description: "A revision. The default branch if absent."}
        - {name: key, in: query, schema: {type: array, items: {type: string}}, description: "Only these keys."}
        - {name: max-records, in: query, schema: {type: integer, minimum: 1, maximum: 250}, description: "50 if absent."}
        - {name: page-token, in: query, schema: {type: string}, description: "The token of the page before."}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ReviewPage"}
        default: {description: The error body of API v2.}
  /refs:
    get:
      tags: [refcache]
      operationId: getRefs
      summary: Refs, with their distance from a base
      parameters:
        - {name: type, in: query, schema: {type: string, enum: [branch, tag]}, description: "Both if absent."}
        - {name: prefix, in: query, schema: {type: string}, description: "Of the names."}
        - {name: after, in: query, schema: {type: string}, description: "The last name of the page before."}
        - {name: base, in: query, schema: {type: string}, description: "The default branch if absent."}
        - {name: max-records, in: query, schema: {type: integer, minimum: 1, maximum: 250}, description: "100 if absent."}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RefPage"}
        default: {description: The error body of API v2.}
  /children:
    get:
      tags: [refcache]
      operationId: getChildren
      summary: What lies directly in a namespace
      parameters:
        - {name: revision, in: query, schema: {type: string}, description: "The default branch if absent."}
        - {name: namespace, in: query, schema: {type: string}, description: "The root if absent."}
        - {name: first, in: query, schema: {type: string}, description: "The field next of the page before."}
        - {name: max-records, in: query, schema: {type: integer, minimum: 1, maximum: 250}, description: "100 if absent."}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  entries: {type: array, items: {$ref: "#/components/schemas/Entry_V2"}}
                  next: {type: [string, "null"]}
        default: {description: The error body of API v2.}
  /resolve:
    get:
      tags: [refcache]
      operationId: resolveRevision
      summary: The commit that a revision names
      parameters:
        - {name: revision, in: query, schema: {type: string}, description: "Its hash may be cut to 7 digits. The default branch if absent."}
      responses:
        "200":
          description: The ref, with the whole hash.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Reference_V2"}
        default: {description: The error body of API v2.}
  /revert:
    post:
      tags: [refcache]
      operationId: revertCommit
      summary: Undoes a commit or a merge, with a new commit
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Undo"}
      responses:
        "200":
          description: As for a merge.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MergeResponse_V2"}
        default: {description: The error body of API v2.}
  /restore:
    post:
      tags: [refcache]
      operationId: restoreContent
      summary: Puts one key back as it was at a commit, with a new commit
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Undo"}
      responses:
        "200":
          description: As for a merge.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MergeResponse_V2"}
        default: {description: The error body of API v2.}
  /refs/restore:
    post:
      tags: [refcache]
      operationId: restoreReference
      summary: Undoes the latest deletion or assignment of a ref
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RefRestore"}
      responses:
        "200":
          description: The ref as it is now.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RestoredRef"}
        default: {description: The error body of API v2.}
components:
  schemas:
    ChangePage:
      type: object
      properties:
        cursor: {type: string, description: Leads on from all that was looked at.}
        hasMore: {type: boolean}
        changes:
          type: array
          items:
            type: object
            properties:
              cursor: {type: string}
              time: {type: string, format: date-time}
              type: {type: string, enum: [CREATE, COMMIT, MERGE, TRANSPLANT, REVERT, ASSIGN, DELETE, RESTORE, IMPORT, ACCESS]}
              ref: {type: [string, "null"], description: Null for ACCESS.}
              refType: {type: [string, "null"], enum: [BRANCH, TAG, null]}
              description: {type: string, description: "For ACCESS, which only administrators see."}
              caller: {type: [string, "null"], description: Empty without sign-in; null if it is not on record.}
              oldHash: {type: [string, "null"]}
              newHash: {type: [string, "null"]}
              source: {type: [string, "null"], description: The ref that the commits were taken from.}
              keys: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/ContentKey_V2"}}
              moreKeys: {type: boolean}
    TableDiffPage:
      type: object
      properties:
        fromHash: {type: string}
        toHash: {type: string}
        hasMore: {type: boolean}
        token: {type: [string, "null"]}
        diffs: {type: array, items: {$ref: "#/components/schemas/TableDiffItem"}}
    TableDiffItem:
      type: object
      properties:
        key: {$ref: "#/components/schemas/ContentKey_V2"}
        type: {type: string}
        change: {type: string, enum: [ADDED, REMOVED, CHANGED, RENAMED, REPLACED]}
        formerKey: {oneOf: [{$ref: "#/components/schemas/ContentKey_V2"}, {type: "null"}]}
        properties: {type: [array, "null"], items: {type: string}, description: Those of a namespace that differ.}
        problem: {type: [string, "null"], description: Why a table has no details.}
        table:
          type: [object, "null"]
          properties:
            rows: {$ref: "#/components/schemas/TableDiffCount"}
            files: {$ref: "#/components/schemas/TableDiffCount"}
            equalityDeletes: {type: [integer, "null"]}
            columnsMoved: {type: boolean}
            partitioningChanged: {type: boolean}
            properties: {type: array, items: {type: string}}
            columns:
              type: array
              items:
                type: object
                properties:
                  id: {type: integer}
                  from: {type: [string, "null"]}
                  to: {type: [string, "null"]}
    ReviewPage:
      type: object
      properties:
        baseHash: {type: string}
        merged: {type: boolean, description: The target has all of the source's commits.}
        keptAll: {type: boolean, description: "And it has left out, undone or dropped none of their changes."}
        mergeHash: {type: [string, "null"]}
        hasMore: {type: boolean}
        token: {type: [string, "null"]}
        tables:
          type: array
          items:
            type: object
            properties:
              key: {$ref: "#/components/schemas/ContentKey_V2"}
              source: {$ref: "#/components/schemas/ReviewSide"}
              target: {oneOf: [{$ref: "#/components/schemas/ReviewSide"}, {type: "null"}]}
              taken: {oneOf: [{$ref: "#/components/schemas/TableDiffItem"}, {type: "null"}]}
              joined: {oneOf: [{$ref: "#/components/schemas/TableDiffItem"}, {type: "null"}]}
              fate: {type: [string, "null"], enum: [MERGED, LEFT_OUT, REVERTED, DROPPED, null]}
    ReviewSide:
      type: object
      properties:
        change: {$ref: "#/components/schemas/TableDiffItem"}
        commitCount: {type: [integer, "null"]}
        commits:
          type: array
          items:
            type: object
            properties:
              hash: {type: string}
              subject: {type: string}
    TableDiffCount:
      type: object
      description: A number is null if the snapshots do not tell it.
      properties:
        from: {type: [integer, "null"]}
        to: {type: [integer, "null"]}
        added: {type: [integer, "null"]}
        removed: {type: [integer, "null"]}
    RefPage:
      type: object
      properties:
        base: {type: [string, "null"]}
        hasMore: {type: boolean}
        refs:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              type: {type: string, enum: [BRANCH, TAG]}
              hash: {type: string}
              head: {oneOf: [{$ref: "#/components/schemas/CommitMeta_V2"}, {type: "null"}]}
              ahead: {type: [integer, "null"], maximum: 1000}
              behind: {type: [integer, "null"], maximum: 1000}
    Undo:
      type: object
      required: [branch, hash]
      properties:
        branch: {type: string}
        hash: {type: string}
        key: {$ref: "#/components/schemas/ContentKey_V2", description: Only for a restore.}
        expectedHash: {type: string}
        message: {type: string}
        force: {type: boolean}
        dryRun: {type: boolean}
    RefRestore:
      type: object
      required: [name]
      properties:
        name: {type: string}
        force: {type: boolean}
    RestoredRef:
      type: object
      properties:
        name: {type: string}
        type: {type: string, enum: [BRANCH, TAG]}
        tip: {type: string}
        replaced: {type: [string, "null"]}
        undone: {type: string, format: date-time}
