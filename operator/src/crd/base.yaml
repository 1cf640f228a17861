# The hand-written part of the resource's definition. CrdTest adds the chart's values.schema.json to
# its spec, and the rule below to each duration, which gives helm/refcache-operator/crds/.
durations:
  fields: [cache.referenceTtl, cache.referenceNegativeTtl, maintenance.keep, maintenance.wait, cleanup.grace, fileGc.keep, fileGc.wait, expireSnapshots.olderThan]
  validations:
    - rule: >-
        type(self) != string ? int(self) == 0 :
        self.replace(' ', '').matches('^(?i)(0|[0-9]+ms|p?[0-9]+d|(p([0-9]+d)?t)?([0-9]+h)?([0-9]+m)?([0-9]+([.,][0-9]*)?s)?)$')
      message: must be a duration with its unit, such as 15m, 1h30m, 7d or PT15M
    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT]) *$')"
      message: could mean months, or is cut short; write 15m or PT15M

definition:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: refcaches.refcache.io
  spec:
    group: refcache.io
    scope: Namespaced
    names: {kind: Refcache, singular: refcache, plural: refcaches}
    versions:
      - name: v1alpha1
        served: true
        storage: true
        subresources:
          status: {}
          scale: {specReplicasPath: .spec.replicaCount, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}
        additionalPrinterColumns:
          - {name: Desired, type: integer, jsonPath: .spec.replicaCount}
          - {name: Ready, type: integer, jsonPath: .status.readyNodes}
          - {name: Caching, type: integer, jsonPath: .status.cachingNodes}
          - {name: Version, type: string, jsonPath: .status.version}
          - {name: State, type: string, jsonPath: '.status.conditions[?(@.status=="False")].reason'}
          - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        schema:
          openAPIV3Schema:
            type: object
            description: A cluster of Refcache nodes on one PostgreSQL database.
            required: [spec]
            x-kubernetes-validations:
              - rule: size(self.metadata.name) <= 53
                message: the name must have at most 53 characters, as that of a Helm release
              - rule: self.metadata.name.matches('^[a-z]') || self.spec.?fullnameOverride.orValue('') != ''
                message: the name must start with a letter, as that of a Service, unless you set fullnameOverride
            properties:
              apiVersion: {type: string}
              kind: {type: string}
              metadata: {type: object}
              spec:
                description: The values of the chart helm/refcache, with its defaults. Its values.yaml describes them.
                required: [jdbc]
                x-kubernetes-validations:
                  - rule: >-
                      (has(self.nameOverride) ? self.nameOverride : '') == (has(oldSelf.nameOverride) ? oldSelf.nameOverride : '') &&
                      (has(self.fullnameOverride) ? self.fullnameOverride : '') == (has(oldSelf.fullnameOverride) ? oldSelf.fullnameOverride : '')
                    message: nameOverride and fullnameOverride cannot change, since that would replace all pods at once
                properties:
                  replicaCount: {default: 3, maximum: 1000}
                  fullnameOverride: {maxLength: 253}
                  jdbc:
                    properties:
                      jdbcUrl:
                        maxLength: 4096
                        x-kubernetes-validations:
                          - rule: self.matches('^jdbc:postgresql:.+')
                            message: must name a PostgreSQL database, as jdbc:postgresql://postgres:5432/refcache does
                          - rule: "!self.matches('[?&](ssl)?password=[^$&;]')"
                            message: holds a password; put it in the Secret jdbc.secret.name
                  cache:
                    x-kubernetes-validations:
                      - rule: >-
                          !has(self.referenceTtl) || !has(self.referenceNegativeTtl) ||
                          (type(self.referenceTtl) == string && !self.referenceTtl.matches('^[^1-9]*0[^1-9]*$')) ||
                          type(self.referenceNegativeTtl) != string || !self.referenceNegativeTtl.matches('[1-9]')
                        message: referenceNegativeTtl cannot apply while referenceTtl is 0
                  authorization:
                    x-kubernetes-validations:
                      - rule: self.?enabled.orValue(false) || !has(self.rules) || size(self.rules) == 0
                        message: the rules would not be applied, and everyone could do everything; set enabled
                  autoscaling:
                    x-kubernetes-validations:
                      - rule: "!self.?enabled.orValue(false) || self.?minReplicas.orValue(3) <= self.?maxReplicas.orValue(6)"
                        message: minReplicas exceeds maxReplicas
                  backup:
                    x-kubernetes-validations:
                      - rule: "!self.?enabled.orValue(false) || self.?claimName.orValue('') != ''"
                        message: enabled needs claimName, an existing PersistentVolumeClaim
              status:
                type: object
                properties:
                  observedGeneration: {type: integer}
                  replicas: {type: integer, description: "Pods, without those that are stopping."}
                  readyNodes: {type: integer}
                  cachingNodes: {type: integer, description: Nodes that answer from their ref cache.}
                  selector: {type: string}
                  version: {type: string, description: The image tags of the ready nodes.}
                  rotatedTokens: {type: string, description: The last value of refcache.io/rotate-peer-tokens that was carried out.}
                  jobs:
                    type: object
                    description: The last run of each schedule that has ended.
                    additionalProperties:
                      type: object
                      properties:
                        job: {type: string}
                        result: {type: string, enum: [Succeeded, Failed]}
                        time: {type: string, format: date-time}
                        message: {type: string, description: Why it failed.}
                        lastSuccessTime: {type: string, format: date-time}
                  conditions:
                    type: array
                    x-kubernetes-list-type: atomic
                    items:
                      type: object
                      required: [type, status, reason]
                      properties:
                        type: {type: string}
                        status: {type: string}
                        reason: {type: string}
                        message: {type: string}
                        observedGeneration: {type: integer}
                        lastTransitionTime: {type: string, format: date-time}
