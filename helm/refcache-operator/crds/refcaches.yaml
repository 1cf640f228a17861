# Written by CrdTest from operator/src/crd/base.yaml and the service chart's schema. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: refcaches.refcache.io
spec:
  group: refcache.io
  scope: Namespaced
  names:
    kind: Refcache
    singular: refcache
    plural: refcaches
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.replicaCount
        statusReplicasPath: .status.replicas
        labelSelectorPath: .status.selector
    additionalPrinterColumns:
    - name: Desired
      type: integer
      jsonPath: .spec.replicaCount
    - name: Ready
      type: integer
      jsonPath: .status.readyNodes
    - name: Caching
      type: integer
      jsonPath: .status.cachingNodes
    - name: Version
      type: string
      jsonPath: .status.version
    - name: State
      type: string
      jsonPath: ".status.conditions[?(@.status==\"False\")].reason"
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        description: A cluster of Refcache nodes on one PostgreSQL database.
        required:
        - spec
        x-kubernetes-validations:
        - rule: size(self.metadata.name) <= 53
          message: "the name must have at most 53 characters, as that of a Helm release"
        - rule: "self.metadata.name.matches('^[a-z]') || self.spec.?fullnameOverride.orValue('')\
            \ != ''"
          message: "the name must start with a letter, as that of a Service, unless\
            \ you set fullnameOverride"
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: "The values of the chart helm/refcache, with its defaults.\
              \ Its values.yaml describes them."
            required:
            - jdbc
            x-kubernetes-validations:
            - rule: "(has(self.nameOverride) ? self.nameOverride : '') == (has(oldSelf.nameOverride)\
                \ ? oldSelf.nameOverride : '') && (has(self.fullnameOverride) ? self.fullnameOverride\
                \ : '') == (has(oldSelf.fullnameOverride) ? oldSelf.fullnameOverride\
                \ : '')"
              message: "nameOverride and fullnameOverride cannot change, since that\
                \ would replace all pods at once"
            properties:
              replicaCount:
                default: 3
                maximum: 1000
                minimum: 0
                type: integer
              fullnameOverride:
                maxLength: 253
                pattern: "^([a-z]([-a-z0-9]*[a-z0-9])?)?$"
                type: string
                nullable: true
              jdbc:
                properties:
                  jdbcUrl:
                    maxLength: 4096
                    x-kubernetes-validations:
                    - rule: self.matches('^jdbc:postgresql:.+')
                      message: "must name a PostgreSQL database, as jdbc:postgresql://postgres:5432/refcache\
                        \ does"
                    - rule: "!self.matches('[?&](ssl)?password=[^$&;]')"
                      message: holds a password; put it in the Secret jdbc.secret.name
                    type: string
                    nullable: true
                  secret:
                    type: object
                    nullable: true
                    properties:
                      name:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                        nullable: true
                      username:
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
                        nullable: true
                      password:
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
                        nullable: true
                type: object
                nullable: true
                required:
                - jdbcUrl
              cache:
                x-kubernetes-validations:
                - rule: "!has(self.referenceTtl) || !has(self.referenceNegativeTtl)\
                    \ || (type(self.referenceTtl) == string && !self.referenceTtl.matches('^[^1-9]*0[^1-9]*$'))\
                    \ || type(self.referenceNegativeTtl) != string || !self.referenceNegativeTtl.matches('[1-9]')"
                  message: referenceNegativeTtl cannot apply while referenceTtl is
                    0
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  referenceTtl:
                    description: "A duration with its unit, such as PT15M or 15m,\
                      \ or 0."
                    nullable: true
                    x-kubernetes-int-or-string: true
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.replace('\
                        \ ', '').matches('^(?i)(0|[0-9]+ms|p?[0-9]+d|(p([0-9]+d)?t)?([0-9]+h)?([0-9]+m)?([0-9]+([.,][0-9]*)?s)?)$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  referenceNegativeTtl:
                    description: "A duration with its unit, such as PT15M or 15m,\
                      \ or 0."
                    nullable: true
                    x-kubernetes-int-or-string: true
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.replace('\
                        \ ', '').matches('^(?i)(0|[0-9]+ms|p?[0-9]+d|(p([0-9]+d)?t)?([0-9]+h)?([0-9]+m)?([0-9]+([.,][0-9]*)?s)?)$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  capacityMb:
                    pattern: "^[0-9]*$"
                    minimum: 0
                    nullable: true
                    x-kubernetes-int-or-string: true
              authorization:
                x-kubernetes-validations:
                - rule: self.?enabled.orValue(false) || !has(self.rules) || size(self.rules)
                    == 0
                  message: "the rules would not be applied, and everyone could do\
                    \ everything; set enabled"
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  restartOnChange:
                    type: boolean
                    nullable: true
                  rules:
                    type: object
                    nullable: true
                    additionalProperties:
                      minLength: 1
                      type: string
              autoscaling:
                x-kubernetes-validations:
                - rule: '!self.?enabled.orValue(false) || self.?minReplicas.orValue(3)
                    <= self.?maxReplicas.orValue(6)'
                  message: minReplicas exceeds maxReplicas
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  minReplicas:
                    minimum: 1
                    type: integer
                    nullable: true
                  maxReplicas:
                    minimum: 1
                    type: integer
                    nullable: true
                  targetCPUUtilizationPercentage:
                    minimum: 1
                    type: integer
                    nullable: true
                  targetMemoryUtilizationPercentage:
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
              backup:
                x-kubernetes-validations:
                - rule: '!self.?enabled.orValue(false) || self.?claimName.orValue('''')
                    != '''''
                  message: "enabled needs claimName, an existing PersistentVolumeClaim"
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  schedule:
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                    nullable: true
                  claimName:
                    pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                    type: string
                    nullable: true
                  keep:
                    minimum: 1
                    nullable: true
                    type: integer
                  activeDeadlineSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  tmpSizeLimit:
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                    nullable: true
                  podAnnotations:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
                  resources:
                    type: object
                    nullable: true
                    properties:
                      requests:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              global:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              image:
                type: object
                nullable: true
                properties:
                  repository:
                    minLength: 1
                    type: string
                    nullable: true
                  tag:
                    type: string
                    nullable: true
                  pullPolicy:
                    enum:
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
                  configDir:
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
              imagePullSecrets:
                type: array
                nullable: true
                items:
                  type: object
                  properties:
                    name:
                      minLength: 1
                      type: string
                  required:
                  - name
              nameOverride:
                pattern: "^([a-z]([-a-z0-9]*[a-z0-9])?)?$"
                maxLength: 63
                type: string
                nullable: true
              peerTokens:
                type: object
                nullable: true
                properties:
                  secret:
                    type: object
                    nullable: true
                    properties:
                      name:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                        nullable: true
                      key:
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
                        nullable: true
              redis:
                type: object
                nullable: true
                properties:
                  hosts:
                    type: array
                    nullable: true
                    items:
                      pattern: ^rediss?://.+$
                      type: string
                  clientType:
                    enum:
                    - standalone
                    - replication
                    - sentinel
                    - cluster
                    type: string
                  masterName:
                    type: string
                    nullable: true
                  secret:
                    type: object
                    nullable: true
                    properties:
                      name:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                        nullable: true
                      password:
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
                        nullable: true
              catalog:
                type: object
                nullable: true
                properties:
                  iceberg:
                    type: object
                    nullable: true
                    properties:
                      defaultWarehouse:
                        type: string
                        nullable: true
                      warehouses:
                        type: array
                        nullable: true
                        items:
                          type: object
                          properties:
                            name:
                              pattern: "^[A-Za-z0-9_-]+$"
                              nullable: true
                              type: string
                            location:
                              pattern: "^(/|file:|s3[an]?://|gs://|abfss?://).+$"
                              nullable: true
                              type: string
                            configDefaults:
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            configOverrides:
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          - location
                      configDefaults:
                        type: object
                        nullable: true
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                      configOverrides:
                        type: object
                        nullable: true
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                      objectStoresHealthCheckEnabled:
                        description: "A value of Nessie's chart. It is ignored, or\
                          \ files/nessie-values.yaml says what to do."
                        x-kubernetes-preserve-unknown-fields: true
                  storage:
                    type: object
                    nullable: true
                    properties:
                      s3:
                        type: object
                        nullable: true
                        properties:
                          defaultOptions:
                            type: object
                            nullable: true
                            properties:
                              name:
                                nullable: true
                                type: string
                              authority:
                                nullable: true
                                type: string
                              pathPrefix:
                                nullable: true
                                type: string
                              endpoint:
                                pattern: ^https?://.+$
                                nullable: true
                                type: string
                              externalEndpoint:
                                pattern: ^https?://.+$
                                nullable: true
                                type: string
                              stsEndpoint:
                                pattern: ^https?://.+$
                                nullable: true
                                type: string
                              region:
                                nullable: true
                                type: string
                              pathStyleAccess:
                                nullable: true
                                type: boolean
                              requestSigningEnabled:
                                nullable: true
                                type: boolean
                              storeChecksEnabled:
                                nullable: true
                                type: boolean
                              chunkedEncodingEnabled:
                                nullable: true
                                type: boolean
                              authType:
                                enum:
                                - STATIC
                                - APPLICATION_GLOBAL
                                type: string
                              accessKeySecret:
                                type: object
                                properties:
                                  name:
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  awsAccessKeyId:
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    nullable: true
                                    type: string
                                  awsSecretAccessKey:
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    nullable: true
                                    type: string
                                required:
                                - name
                                - awsAccessKeyId
                                - awsSecretAccessKey
                              clientIam:
                                type: object
                                properties:
                                  enabled:
                                    nullable: true
                                    type: boolean
                                  roleArn:
                                    nullable: true
                                    type: string
                                  assumeRole:
                                    nullable: true
                                    type: string
                                  externalId:
                                    nullable: true
                                    type: string
                                  roleSessionName:
                                    nullable: true
                                    type: string
                                  sessionDuration:
                                    nullable: true
                                    type: string
                                  policy:
                                    description: "A value of Nessie's chart. It is\
                                      \ ignored, or files/nessie-values.yaml says\
                                      \ what to do."
                                    x-kubernetes-preserve-unknown-fields: true
                                  statements:
                                    description: "A value of Nessie's chart. It is\
                                      \ ignored, or files/nessie-values.yaml says\
                                      \ what to do."
                                    x-kubernetes-preserve-unknown-fields: true
                              serverIam:
                                type: object
                                properties:
                                  enabled:
                                    nullable: true
                                    type: boolean
                                  roleArn:
                                    nullable: true
                                    type: string
                                  assumeRole:
                                    nullable: true
                                    type: string
                                  externalId:
                                    nullable: true
                                    type: string
                                  roleSessionName:
                                    nullable: true
                                    type: string
                                  sessionDuration:
                                    nullable: true
                                    type: string
                                  policy:
                                    nullable: true
                                    type: string
                              accessPoint:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              allowCrossRegionAccessPoint:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                          buckets:
                            type: array
                            nullable: true
                            items:
                              type: object
                              properties:
                                name:
                                  nullable: true
                                  type: string
                                authority:
                                  nullable: true
                                  type: string
                                pathPrefix:
                                  nullable: true
                                  type: string
                                endpoint:
                                  pattern: ^https?://.+$
                                  nullable: true
                                  type: string
                                externalEndpoint:
                                  pattern: ^https?://.+$
                                  nullable: true
                                  type: string
                                stsEndpoint:
                                  pattern: ^https?://.+$
                                  nullable: true
                                  type: string
                                region:
                                  nullable: true
                                  type: string
                                pathStyleAccess:
                                  nullable: true
                                  type: boolean
                                requestSigningEnabled:
                                  nullable: true
                                  type: boolean
                                storeChecksEnabled:
                                  nullable: true
                                  type: boolean
                                chunkedEncodingEnabled:
                                  nullable: true
                                  type: boolean
                                authType:
                                  enum:
                                  - STATIC
                                  - APPLICATION_GLOBAL
                                  type: string
                                accessKeySecret:
                                  type: object
                                  properties:
                                    name:
                                      minLength: 1
                                      nullable: true
                                      type: string
                                    awsAccessKeyId:
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      nullable: true
                                      type: string
                                    awsSecretAccessKey:
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      nullable: true
                                      type: string
                                  required:
                                  - name
                                  - awsAccessKeyId
                                  - awsSecretAccessKey
                                clientIam:
                                  type: object
                                  properties:
                                    enabled:
                                      nullable: true
                                      type: boolean
                                    roleArn:
                                      nullable: true
                                      type: string
                                    assumeRole:
                                      nullable: true
                                      type: string
                                    externalId:
                                      nullable: true
                                      type: string
                                    roleSessionName:
                                      nullable: true
                                      type: string
                                    sessionDuration:
                                      nullable: true
                                      type: string
                                    policy:
                                      description: "A value of Nessie's chart. It\
                                        \ is ignored, or files/nessie-values.yaml\
                                        \ says what to do."
                                      x-kubernetes-preserve-unknown-fields: true
                                    statements:
                                      description: "A value of Nessie's chart. It\
                                        \ is ignored, or files/nessie-values.yaml\
                                        \ says what to do."
                                      x-kubernetes-preserve-unknown-fields: true
                                serverIam:
                                  type: object
                                  properties:
                                    enabled:
                                      nullable: true
                                      type: boolean
                                    roleArn:
                                      nullable: true
                                      type: string
                                    assumeRole:
                                      nullable: true
                                      type: string
                                    externalId:
                                      nullable: true
                                      type: string
                                    roleSessionName:
                                      nullable: true
                                      type: string
                                    sessionDuration:
                                      nullable: true
                                      type: string
                                    policy:
                                      nullable: true
                                      type: string
                                accessPoint:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                allowCrossRegionAccessPoint:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                          transport:
                            description: "A value of Nessie's chart. It is ignored,\
                              \ or files/nessie-values.yaml says what to do."
                            x-kubernetes-preserve-unknown-fields: true
                          sessionCredentials:
                            description: "A value of Nessie's chart. It is ignored,\
                              \ or files/nessie-values.yaml says what to do."
                            x-kubernetes-preserve-unknown-fields: true
                      gcs:
                        type: object
                        nullable: true
                        properties:
                          defaultOptions:
                            type: object
                            nullable: true
                            properties:
                              name:
                                nullable: true
                                type: string
                              authority:
                                nullable: true
                                type: string
                              pathPrefix:
                                nullable: true
                                type: string
                              host:
                                pattern: ^https?://.+$
                                nullable: true
                                type: string
                              externalHost:
                                pattern: ^https?://.+$
                                nullable: true
                                type: string
                              projectId:
                                nullable: true
                                type: string
                              authType:
                                enum:
                                - NONE
                                - USER
                                - SERVICE_ACCOUNT
                                - ACCESS_TOKEN
                                - APPLICATION_DEFAULT
                                type: string
                              authCredentialsJsonSecret:
                                type: object
                                properties:
                                  name:
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  key:
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    nullable: true
                                    type: string
                                required:
                                - name
                                - key
                              oauth2TokenSecret:
                                type: object
                                properties:
                                  name:
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  token:
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    nullable: true
                                    type: string
                                  expiresAt:
                                    description: "A value of Nessie's chart. It is\
                                      \ ignored, or files/nessie-values.yaml says\
                                      \ what to do."
                                    x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                - token
                              userProject:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              quotaProjectId:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              clientLibToken:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              encryptionKey:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              decryptionKey:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              readChunkSize:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              writeChunkSize:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              deleteBatchSize:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                          buckets:
                            type: array
                            nullable: true
                            items:
                              type: object
                              properties:
                                name:
                                  nullable: true
                                  type: string
                                authority:
                                  nullable: true
                                  type: string
                                pathPrefix:
                                  nullable: true
                                  type: string
                                host:
                                  pattern: ^https?://.+$
                                  nullable: true
                                  type: string
                                externalHost:
                                  pattern: ^https?://.+$
                                  nullable: true
                                  type: string
                                projectId:
                                  nullable: true
                                  type: string
                                authType:
                                  enum:
                                  - NONE
                                  - USER
                                  - SERVICE_ACCOUNT
                                  - ACCESS_TOKEN
                                  - APPLICATION_DEFAULT
                                  type: string
                                authCredentialsJsonSecret:
                                  type: object
                                  properties:
                                    name:
                                      minLength: 1
                                      nullable: true
                                      type: string
                                    key:
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      nullable: true
                                      type: string
                                  required:
                                  - name
                                  - key
                                oauth2TokenSecret:
                                  type: object
                                  properties:
                                    name:
                                      minLength: 1
                                      nullable: true
                                      type: string
                                    token:
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      nullable: true
                                      type: string
                                    expiresAt:
                                      description: "A value of Nessie's chart. It\
                                        \ is ignored, or files/nessie-values.yaml\
                                        \ says what to do."
                                      x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  - token
                                userProject:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                quotaProjectId:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                clientLibToken:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                encryptionKey:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                decryptionKey:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                readChunkSize:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                writeChunkSize:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                deleteBatchSize:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                          transport:
                            description: "A value of Nessie's chart. It is ignored,\
                              \ or files/nessie-values.yaml says what to do."
                            x-kubernetes-preserve-unknown-fields: true
                      adls:
                        type: object
                        nullable: true
                        properties:
                          defaultOptions:
                            type: object
                            nullable: true
                            properties:
                              name:
                                nullable: true
                                type: string
                              authority:
                                nullable: true
                                type: string
                              pathPrefix:
                                nullable: true
                                type: string
                              endpoint:
                                pattern: ^https?://.+$
                                nullable: true
                                type: string
                              externalEndpoint:
                                pattern: ^https?://.+$
                                nullable: true
                                type: string
                              authType:
                                enum:
                                - STORAGE_SHARED_KEY
                                - SAS_TOKEN
                                - APPLICATION_DEFAULT
                                type: string
                              accountSecret:
                                type: object
                                properties:
                                  name:
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  accountName:
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    nullable: true
                                    type: string
                                  accountKey:
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    nullable: true
                                    type: string
                                required:
                                - name
                                - accountName
                                - accountKey
                              sasTokenSecret:
                                type: object
                                properties:
                                  name:
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  sasToken:
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    nullable: true
                                    type: string
                                required:
                                - name
                                - sasToken
                              retryPolicy:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              maxRetries:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              tryTimeout:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              retryDelay:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              maxRetryDelay:
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                          filesystems:
                            type: array
                            nullable: true
                            items:
                              type: object
                              properties:
                                name:
                                  nullable: true
                                  type: string
                                authority:
                                  nullable: true
                                  type: string
                                pathPrefix:
                                  nullable: true
                                  type: string
                                endpoint:
                                  pattern: ^https?://.+$
                                  nullable: true
                                  type: string
                                externalEndpoint:
                                  pattern: ^https?://.+$
                                  nullable: true
                                  type: string
                                authType:
                                  enum:
                                  - STORAGE_SHARED_KEY
                                  - SAS_TOKEN
                                  - APPLICATION_DEFAULT
                                  type: string
                                accountSecret:
                                  type: object
                                  properties:
                                    name:
                                      minLength: 1
                                      nullable: true
                                      type: string
                                    accountName:
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      nullable: true
                                      type: string
                                    accountKey:
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      nullable: true
                                      type: string
                                  required:
                                  - name
                                  - accountName
                                  - accountKey
                                sasTokenSecret:
                                  type: object
                                  properties:
                                    name:
                                      minLength: 1
                                      nullable: true
                                      type: string
                                    sasToken:
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      nullable: true
                                      type: string
                                  required:
                                  - name
                                  - sasToken
                                retryPolicy:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                maxRetries:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                tryTimeout:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                retryDelay:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                maxRetryDelay:
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                          transport:
                            description: "A value of Nessie's chart. It is ignored,\
                              \ or files/nessie-values.yaml says what to do."
                            x-kubernetes-preserve-unknown-fields: true
                          advancedConfig:
                            description: "A value of Nessie's chart. It is ignored,\
                              \ or files/nessie-values.yaml says what to do."
                            x-kubernetes-preserve-unknown-fields: true
                      retryAfter:
                        description: "A value of Nessie's chart. It is ignored, or\
                          \ files/nessie-values.yaml says what to do."
                        x-kubernetes-preserve-unknown-fields: true
                  enabled:
                    type: boolean
              authentication:
                type: object
                nullable: true
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  firstKey:
                    type: object
                    nullable: true
                    properties:
                      secretName:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                        nullable: true
                  oidcAuthServerUrl:
                    pattern: ^(https?://.+)?$
                    nullable: true
                    type: string
                  oidcClientId:
                    nullable: true
                    type: string
                  oidcClientSecret:
                    type: object
                    nullable: true
                    properties:
                      name:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                        nullable: true
                      key:
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
                        nullable: true
                  issuer:
                    nullable: true
                    type: string
                  audience:
                    nullable: true
                    type: string
              tls:
                type: object
                nullable: true
                properties:
                  public:
                    type: object
                    nullable: true
                    properties:
                      secretName:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                        nullable: true
                  management:
                    type: object
                    nullable: true
                    properties:
                      secretName:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                        nullable: true
                      serverName:
                        type: string
                        nullable: true
              log:
                type: object
                nullable: true
                properties:
                  level:
                    pattern: ^(ALL|TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|OFF|FINEST|FINER|FINE|CONFIG|SEVERE|all|trace|debug|info|warn|warning|error|fatal|off|finest|finer|fine|config|severe)$
                    type: string
                    nullable: true
                  console:
                    type: object
                    nullable: true
                    properties:
                      json:
                        type: boolean
                        nullable: true
                      enabled:
                        description: "A value of Nessie's chart. It is ignored, or\
                          \ files/nessie-values.yaml says what to do."
                        x-kubernetes-preserve-unknown-fields: true
                      threshold:
                        pattern: ^(ALL|TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|OFF|FINEST|FINER|FINE|CONFIG|SEVERE|all|trace|debug|info|warn|warning|error|fatal|off|finest|finer|fine|config|severe)$
                        type: string
                      format:
                        type: string
                  file:
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  sentry:
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  categories:
                    type: object
                    nullable: true
                    additionalProperties:
                      pattern: ^(ALL|TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|OFF|FINEST|FINER|FINE|CONFIG|SEVERE|all|trace|debug|info|warn|warning|error|fatal|off|finest|finer|fine|config|severe)$
                      type: string
              tracing:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  endpoint:
                    pattern: ^(https?://.+)?$
                    nullable: true
                    type: string
                  sampleRatio:
                    minimum: 0
                    maximum: 1
                    type: number
                    nullable: true
                  sample:
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  attributes:
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
              advancedConfig:
                type: object
                nullable: true
                x-kubernetes-preserve-unknown-fields: true
              extraEnv:
                type: array
                nullable: true
                items:
                  type: object
                  properties:
                    name:
                      minLength: 1
                      type: string
                    value:
                      type: string
                    valueFrom:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - name
              extraVolumes:
                type: array
                nullable: true
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              extraVolumeMounts:
                type: array
                nullable: true
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              service:
                type: object
                nullable: true
                properties:
                  type:
                    enum:
                    - ClusterIP
                    - NodePort
                    - LoadBalancer
                    type: string
                  portName:
                    pattern: "^([a-z]([-a-z0-9]*[a-z0-9])?)?$"
                    maxLength: 15
                    type: string
                    nullable: true
                  portNumber:
                    minimum: 1024
                    maximum: 65535
                    type: integer
                    nullable: true
                  annotations:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
                  port:
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  ports:
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  sessionAffinity:
                    nullable: true
                    type: string
                  clusterIP:
                    nullable: true
                    type: string
                  internalTrafficPolicy:
                    nullable: true
                    type: string
                  externalTrafficPolicy:
                    nullable: true
                    type: string
                  trafficDistribution:
                    nullable: true
                    type: string
              managementService:
                type: object
                nullable: true
                properties:
                  portName:
                    pattern: "^([a-z]([-a-z0-9]*[a-z0-9])?)?$"
                    maxLength: 15
                    type: string
                    nullable: true
                  portNumber:
                    minimum: 1024
                    maximum: 65535
                    type: integer
                    nullable: true
                  annotations:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
              ingress:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  className:
                    type: string
                    nullable: true
                  annotations:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
                  pathType:
                    enum:
                    - Prefix
                    - Exact
                    - ImplementationSpecific
                    type: string
                  hosts:
                    type: array
                    nullable: true
                    items:
                      type: object
                      properties:
                        host:
                          type: string
                        paths:
                          type: array
                          items:
                            pattern: ^/
                            x-kubernetes-preserve-unknown-fields: true
                        service:
                          description: "A value of Nessie's chart. It is ignored,\
                            \ or files/nessie-values.yaml says what to do."
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - host
                  tls:
                    type: array
                    nullable: true
                    items:
                      type: object
                      properties:
                        hosts:
                          type: array
                          items:
                            minLength: 1
                            type: string
                        secretName:
                          pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                          type: string
              networkPolicy:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  clients:
                    type: array
                    nullable: true
                    items:
                      minProperties: 1
                      type: object
                      properties:
                        podSelector:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        namespaceSelector:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        ipBlock:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                  monitoring:
                    type: array
                    nullable: true
                    items:
                      minProperties: 1
                      type: object
                      properties:
                        podSelector:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        namespaceSelector:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        ipBlock:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              shutdown:
                type: object
                nullable: true
                properties:
                  delaySeconds:
                    minimum: 0
                    nullable: true
                    type: integer
                  gracePeriodSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
              startupProbe:
                type: object
                nullable: true
                properties:
                  initialDelaySeconds:
                    minimum: 0
                    type: integer
                  periodSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  timeoutSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  successThreshold:
                    minimum: 1
                    type: integer
                  failureThreshold:
                    minimum: 1
                    type: integer
                    nullable: true
                  terminationGracePeriodSeconds:
                    minimum: 1
                    type: integer
              livenessProbe:
                type: object
                nullable: true
                properties:
                  initialDelaySeconds:
                    minimum: 0
                    type: integer
                  periodSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  timeoutSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  successThreshold:
                    minimum: 1
                    type: integer
                  failureThreshold:
                    minimum: 1
                    type: integer
                    nullable: true
                  terminationGracePeriodSeconds:
                    minimum: 1
                    type: integer
              readinessProbe:
                type: object
                nullable: true
                properties:
                  initialDelaySeconds:
                    minimum: 0
                    type: integer
                  periodSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  timeoutSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  successThreshold:
                    minimum: 1
                    type: integer
                  failureThreshold:
                    minimum: 1
                    type: integer
                    nullable: true
                  terminationGracePeriodSeconds:
                    minimum: 1
                    type: integer
              resources:
                type: object
                nullable: true
                properties:
                  requests:
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                  limits:
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                  claims:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              podDisruptionBudget:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  maxUnavailable:
                    pattern: "^[0-9]+%$"
                    minimum: 0
                    x-kubernetes-int-or-string: true
                    nullable: true
                  minAvailable:
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  annotations:
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
              topologySpreadConstraints:
                nullable: true
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              nodeSelector:
                type: object
                nullable: true
                additionalProperties:
                  type: string
              tolerations:
                type: array
                nullable: true
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              affinity:
                type: object
                nullable: true
                x-kubernetes-preserve-unknown-fields: true
              priorityClassName:
                type: string
                nullable: true
              podAnnotations:
                type: object
                nullable: true
                additionalProperties:
                  type: string
              podLabels:
                type: object
                nullable: true
                additionalProperties:
                  type: string
              serviceAccount:
                type: object
                nullable: true
                properties:
                  create:
                    type: boolean
                    nullable: true
                  name:
                    pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                    type: string
                    nullable: true
                  annotations:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
              podSecurityContext:
                type: object
                nullable: true
                x-kubernetes-preserve-unknown-fields: true
              securityContext:
                type: object
                nullable: true
                x-kubernetes-preserve-unknown-fields: true
              serviceMonitor:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  interval:
                    pattern: "^([0-9]+(ms|s|m|h))*$"
                    type: string
                    nullable: true
                  labels:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
                  metricRelabelings:
                    type: array
                    nullable: true
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              prometheusRule:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  labels:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
              grafanaDashboard:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  labels:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
              maintenance:
                type: object
                nullable: true
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  schedule:
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                    nullable: true
                  keep:
                    minLength: 1
                    type: string
                    nullable: true
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.replace('\
                        \ ', '').matches('^(?i)(0|[0-9]+ms|p?[0-9]+d|(p([0-9]+d)?t)?([0-9]+h)?([0-9]+m)?([0-9]+([.,][0-9]*)?s)?)$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  wait:
                    minLength: 1
                    type: string
                    nullable: true
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.replace('\
                        \ ', '').matches('^(?i)(0|[0-9]+ms|p?[0-9]+d|(p([0-9]+d)?t)?([0-9]+h)?([0-9]+m)?([0-9]+([.,][0-9]*)?s)?)$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  delete:
                    type: boolean
                    nullable: true
                  dropped:
                    type: boolean
                    nullable: true
                  extraArgs:
                    type: array
                    nullable: true
                    items:
                      type: string
                  serviceAccount:
                    type: object
                    nullable: true
                    properties:
                      create:
                        type: boolean
                        nullable: true
                      name:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                        nullable: true
                      annotations:
                        type: object
                        nullable: true
                        additionalProperties:
                          type: string
                  secrets:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
                  extraEnv:
                    type: array
                    nullable: true
                    items:
                      type: object
                      properties:
                        name:
                          minLength: 1
                          type: string
                        value:
                          type: string
                        valueFrom:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                  activeDeadlineSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  tmpSizeLimit:
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                    nullable: true
                  podAnnotations:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
                  podLabels:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
                  resources:
                    type: object
                    nullable: true
                    properties:
                      requests:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              cleanup:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  schedule:
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                    nullable: true
                  grace:
                    minLength: 1
                    type: string
                    nullable: true
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.replace('\
                        \ ', '').matches('^(?i)(0|[0-9]+ms|p?[0-9]+d|(p([0-9]+d)?t)?([0-9]+h)?([0-9]+m)?([0-9]+([.,][0-9]*)?s)?)$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  activeDeadlineSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  tmpSizeLimit:
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                    nullable: true
                  podAnnotations:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
                  resources:
                    type: object
                    nullable: true
                    properties:
                      requests:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              expireSnapshots:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  schedule:
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                    nullable: true
                  olderThan:
                    type: string
                    nullable: true
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.replace('\
                        \ ', '').matches('^(?i)(0|[0-9]+ms|p?[0-9]+d|(p([0-9]+d)?t)?([0-9]+h)?([0-9]+m)?([0-9]+([.,][0-9]*)?s)?)$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  retainLast:
                    minimum: 1
                    nullable: true
                    type: integer
                  extraArgs:
                    type: array
                    nullable: true
                    items:
                      type: string
                  activeDeadlineSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  tmpSizeLimit:
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                    nullable: true
                  podAnnotations:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
                  resources:
                    type: object
                    nullable: true
                    properties:
                      requests:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              fileGc:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  schedule:
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                    nullable: true
                  keep:
                    minLength: 1
                    type: string
                    nullable: true
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.replace('\
                        \ ', '').matches('^(?i)(0|[0-9]+ms|p?[0-9]+d|(p([0-9]+d)?t)?([0-9]+h)?([0-9]+m)?([0-9]+([.,][0-9]*)?s)?)$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  wait:
                    minLength: 1
                    type: string
                    nullable: true
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.replace('\
                        \ ', '').matches('^(?i)(0|[0-9]+ms|p?[0-9]+d|(p([0-9]+d)?t)?([0-9]+h)?([0-9]+m)?([0-9]+([.,][0-9]*)?s)?)$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  delete:
                    type: boolean
                    nullable: true
                  dropped:
                    type: boolean
                    nullable: true
                  extraArgs:
                    type: array
                    nullable: true
                    items:
                      type: string
                  activeDeadlineSeconds:
                    minimum: 1
                    type: integer
                    nullable: true
                  tmpSizeLimit:
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                    nullable: true
                  podAnnotations:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
                  resources:
                    type: object
                    nullable: true
                    properties:
                      requests:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              check:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  podAnnotations:
                    type: object
                    nullable: true
                    additionalProperties:
                      type: string
              trial:
                type: object
                nullable: true
                properties:
                  enabled:
                    type: boolean
                    nullable: true
                  images:
                    type: object
                    nullable: true
                    properties:
                      postgres:
                        minLength: 1
                        type: string
                        nullable: true
                      minio:
                        minLength: 1
                        type: string
                        nullable: true
                  storage:
                    pattern: "^([0-9]+(\\.[0-9]+)?[MGT]i?)?$"
                    type: string
                    nullable: true
              test:
                type: object
                nullable: true
                properties:
                  image:
                    minLength: 1
                    type: string
                    nullable: true
              versionStoreType:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              cassandra:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              rocksdb:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              dynamodb:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              mongodb:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              bigtable:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              postgres:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              logLevel:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              metrics:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              extraServices:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              deploymentStrategy:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              gateway:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              httproute:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              gc:
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              configMapLabels:
                type: object
                nullable: true
                additionalProperties:
                  type: string
              extraInitContainers:
                type: array
                nullable: true
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              progressDeadlineSeconds:
                minimum: 6
                type: integer
                nullable: true
              revisionHistoryLimit:
                minimum: 0
                nullable: true
                type: integer
            type: object
          status:
            type: object
            properties:
              observedGeneration:
                type: integer
              replicas:
                type: integer
                description: "Pods, without those that are stopping."
              readyNodes:
                type: integer
              cachingNodes:
                type: integer
                description: Nodes that answer from their ref cache.
              selector:
                type: string
              version:
                type: string
                description: The image tags of the ready nodes.
              rotatedTokens:
                type: string
                description: The last value of refcache.io/rotate-peer-tokens that
                  was carried out.
              jobs:
                type: object
                description: The last run of each schedule that has ended.
                additionalProperties:
                  type: object
                  properties:
                    job:
                      type: string
                    result:
                      type: string
                      enum:
                      - Succeeded
                      - Failed
                    time:
                      type: string
                      format: date-time
                    message:
                      type: string
                      description: Why it failed.
                    lastSuccessTime:
                      type: string
                      format: date-time
              conditions:
                type: array
                x-kubernetes-list-type: atomic
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    lastTransitionTime:
                      type: string
                      format: date-time
