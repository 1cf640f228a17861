# The routes of this folder, which OpenApiResource adds to the document.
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
