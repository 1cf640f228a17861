# The routes of this folder, which OpenApiResource adds to the document.
paths:
  /access/whoami:
    get:
      tags: [access]
      operationId: whoAmI
      summary: The caller's name, roles and grants
      parameters: [{$ref: "#/components/parameters/AccessRole"}]
      responses:
        "200":
          description: The caller.
          content:
            application/json:
              schema:
                type: object
                properties:
                  name: {type: string}
                  roles: {type: array, items: {type: string}}
                  hasKey: {type: boolean}
                  expiresAt: {type: string, format: date-time}
                  administrator: {type: boolean}
                  limited: {type: boolean, description: False where all who sign in may do everything with the catalog.}
                  rules: {type: boolean, description: Whether access rules may allow more than the grants.}
                  grants: {$ref: "#/components/schemas/Grants"}
        default: {description: The error body of API v2.}
  /access/can-i:
    get:
      tags: [access]
      operationId: canI
      summary: Whether the caller may do something, and what decides it
      parameters:
        - {name: action, in: query, required: true, schema: {type: string, enum: [read, write, create, drop, merge, own, create-branch, reset-branch, delete-branch, administer]}}
        - {name: name, in: query, schema: {type: string}, description: "The table or namespace."}
        - {name: ref, in: query, schema: {type: string}, description: "The default branch if absent, but all branches for own."}
        - {$ref: "#/components/parameters/AccessRole"}
      responses:
        "200":
          description: The verdict.
          content:
            application/json:
              schema:
                type: object
                properties:
                  allowed: {type: boolean}
                  checks:
                    type: array
                    items: {type: object, properties: {needs: {type: string}, allowed: {type: boolean}, because: {type: string}}}
        default: {description: The error body of API v2.}
  /access/keys:
    get:
      tags: [access]
      operationId: getKeys
      summary: All keys, without their secrets
      responses:
        "200":
          description: The keys, by name.
          content:
            application/json:
              schema: {type: object, properties: {keys: {type: array, items: {$ref: "#/components/schemas/AccessKey"}}}}
        default: {description: The error body of API v2.}
    post:
      tags: [access]
      operationId: createKey
      summary: Makes a key
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, roles]
              properties:
                name: {type: string}
                roles: {type: array, items: {type: string}}
                expiresIn: {type: string, description: As 90d. Never if absent.}
      responses:
        "200": {$ref: "#/components/responses/KeyWithSecret"}
        default: {description: The error body of API v2.}
  /access/keys/{name}:
    delete:
      tags: [access]
      operationId: revokeKey
      summary: Ends a key and its tokens on all nodes
      parameters: [{name: name, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {description: It has ended.}
        default: {description: The error body of API v2.}
  /access/keys/{name}/rotate:
    post:
      tags: [access]
      operationId: rotateKey
      summary: Gives a key a new secret
      parameters: [{name: name, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                overlap: {type: string, description: How long earlier secrets go on working. 24h if absent.}
                expiresIn: {type: string, description: The expiry stays if this is absent.}
      responses:
        "200": {$ref: "#/components/responses/KeyWithSecret"}
        default: {description: The error body of API v2.}
  /access/grants:
    get:
      tags: [access]
      operationId: getGrants
      summary: The caller's own grants, and those that they could revoke
      parameters:
        - {name: role, in: query, schema: {type: string}, description: "Only this role's."}
        - {name: namespace, in: query, schema: {type: string}, description: "Only those that reach into this namespace."}
      responses:
        "200":
          description: With the protected branches and the ties.
          content:
            application/json:
              schema:
                type: object
                properties:
                  grants: {$ref: "#/components/schemas/Grants"}
                  protectedBranches: {type: array, items: {type: string}}
                  ties: {type: array, items: {type: object, properties: {namespace: {type: string}, warehouse: {type: string}}}}
        default: {description: The error body of API v2.}
    post:
      tags: [access]
      operationId: grant
      summary: Adds grants, all or none
      requestBody: {$ref: "#/components/requestBodies/Grants"}
      responses:
        "200": {$ref: "#/components/responses/AccessChanged"}
        default: {description: The error body of API v2.}
  /access/grants/revoke:
    post:
      tags: [access]
      operationId: revoke
      summary: Removes grants on all nodes, all or none
      requestBody: {$ref: "#/components/requestBodies/Grants"}
      responses:
        "200":
          description: What went, and what the roles still hold in those namespaces.
          content:
            application/json:
              schema:
                type: object
                properties:
                  revoked: {$ref: "#/components/schemas/Grants"}
                  remaining: {$ref: "#/components/schemas/Grants"}
        default: {description: The error body of API v2.}
  /access/protect:
    post:
      tags: [access]
      operationId: protect
      summary: Makes branches change only by merge
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [branches], properties: {branches: {type: string}, remove: {type: boolean}}}
      responses:
        "200": {$ref: "#/components/responses/AccessChanged"}
        default: {description: The error body of API v2.}
  /access/tie:
    post:
      tags: [access]
      operationId: tie
      summary: Ties a namespace to a warehouse
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [namespace], properties: {namespace: {type: string}, warehouse: {type: string}, remove: {type: boolean}}}
      responses:
        "200": {$ref: "#/components/responses/AccessChanged"}
        default: {description: The error body of API v2.}
components:
  parameters:
    AccessRole:
      name: role
      in: query
      description: For administrators, who then ask for somebody with just these roles.
      schema: {type: array, items: {type: string}}
  requestBodies:
    Grants:
      required: true
      content:
        application/json:
          schema: {type: object, required: [grants], properties: {grants: {$ref: "#/components/schemas/Grants"}}}
  responses:
    KeyWithSecret:
      description: The key, with its secret. No later answer shows that.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/AccessKey"}
    AccessChanged:
      description: It is in force on all nodes.
      content:
        application/json:
          schema: {type: object, properties: {changed: {type: boolean, description: False if it was so already.}}}
  schemas:
    AccessKey:
      type: object
      properties:
        name: {type: string}
        roles: {type: array, items: {type: string}}
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
        overlapEndsAt: {type: string, format: date-time}
        lastUsedAt: {type: string, format: date-time}
        key: {type: string}
    Grants:
      type: array
      items:
        type: object
        required: [role, level, namespace]
        properties:
          role: {type: string}
          level: {type: string, enum: [read, write, own]}
          namespace: {type: string, description: "With dots, or * for all."}
          branches: {type: string, description: "A name, in which one * may stand for any text. All if absent."}
