# The parameters that UsageResource refers to. The build generates the rest from that class.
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
