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
                nullable: true
                pattern: "^([a-z]([-a-z0-9]*[a-z0-9])?)?$"
                type: string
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
                    nullable: true
                    type: string
                  secret:
                    nullable: true
                    type: object
                    properties:
                      name:
                        nullable: true
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      username:
                        nullable: true
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
                      password:
                        nullable: true
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
                nullable: true
                type: object
                required:
                - jdbcUrl
              cache:
                x-kubernetes-validations:
                - rule: "!has(self.referenceTtl) || !has(self.referenceNegativeTtl)\
                    \ || (type(self.referenceTtl) == string && !self.referenceTtl.matches('^[^1-9]*0[^1-9]*$'))\
                    \ || type(self.referenceNegativeTtl) != string || !self.referenceNegativeTtl.matches('[1-9]')"
                  message: referenceNegativeTtl cannot apply while referenceTtl is
                    0
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  referenceTtl:
                    nullable: true
                    description: "A duration with its unit, such as PT15M or 15m,\
                      \ or 0."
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
                    nullable: true
                    description: "A duration with its unit, such as PT15M or 15m,\
                      \ or 0."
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
                    nullable: true
                    pattern: "^[0-9]*$"
                    minimum: 0
                    x-kubernetes-int-or-string: true
              authorization:
                x-kubernetes-validations:
                - rule: self.?enabled.orValue(false) || !has(self.rules) || size(self.rules)
                    == 0
                  message: "the rules would not be applied, and everyone could do\
                    \ everything; set enabled"
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  restartOnChange:
                    nullable: true
                    type: boolean
                  rules:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      minLength: 1
                      type: string
              autoscaling:
                x-kubernetes-validations:
                - rule: '!self.?enabled.orValue(false) || self.?minReplicas.orValue(3)
                    <= self.?maxReplicas.orValue(6)'
                  message: minReplicas exceeds maxReplicas
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  minReplicas:
                    nullable: true
                    minimum: 1
                    type: integer
                  maxReplicas:
                    nullable: true
                    minimum: 1
                    type: integer
                  targetCPUUtilizationPercentage:
                    nullable: true
                    minimum: 1
                    type: integer
                  targetMemoryUtilizationPercentage:
                    nullable: true
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
              backup:
                x-kubernetes-validations:
                - rule: '!self.?enabled.orValue(false) || self.?claimName.orValue('''')
                    != '''''
                  message: "enabled needs claimName, an existing PersistentVolumeClaim"
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  schedule:
                    nullable: true
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                  claimName:
                    nullable: true
                    pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                    type: string
                  keep:
                    nullable: true
                    minimum: 1
                    type: integer
                  activeDeadlineSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
                  tmpSizeLimit:
                    nullable: true
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                  podAnnotations:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
                  resources:
                    nullable: true
                    type: object
                    properties:
                      requests:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        nullable: true
                        type: array
                        items:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              global:
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              image:
                nullable: true
                type: object
                properties:
                  repository:
                    nullable: true
                    minLength: 1
                    type: string
                  tag:
                    nullable: true
                    type: string
                  pullPolicy:
                    nullable: true
                    pattern: ^(Always|IfNotPresent|Never)$
                    type: string
                  configDir:
                    nullable: true
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
              imagePullSecrets:
                nullable: true
                type: array
                items:
                  nullable: true
                  type: object
                  properties:
                    name:
                      nullable: true
                      minLength: 1
                      type: string
                  required:
                  - name
              nameOverride:
                nullable: true
                pattern: "^([a-z]([-a-z0-9]*[a-z0-9])?)?$"
                maxLength: 63
                type: string
              peerTokens:
                nullable: true
                type: object
                properties:
                  secret:
                    nullable: true
                    type: object
                    properties:
                      name:
                        nullable: true
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      key:
                        nullable: true
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
              redis:
                nullable: true
                type: object
                properties:
                  hosts:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      pattern: ^rediss?://.+$
                      type: string
                  clientType:
                    nullable: true
                    pattern: ^(standalone|replication|sentinel|cluster)$
                    type: string
                  masterName:
                    nullable: true
                    type: string
                  secret:
                    nullable: true
                    type: object
                    properties:
                      name:
                        nullable: true
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      password:
                        nullable: true
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
              catalog:
                nullable: true
                type: object
                properties:
                  iceberg:
                    nullable: true
                    type: object
                    properties:
                      defaultWarehouse:
                        nullable: true
                        type: string
                      warehouses:
                        nullable: true
                        type: array
                        items:
                          nullable: true
                          type: object
                          properties:
                            name:
                              nullable: true
                              pattern: "^[A-Za-z0-9_-]+$"
                              type: string
                            location:
                              nullable: true
                              pattern: "^(/|file:|s3[an]?://|gs://|abfss?://).+$"
                              type: string
                            configDefaults:
                              nullable: true
                              type: object
                              additionalProperties:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                            configOverrides:
                              nullable: true
                              type: object
                              additionalProperties:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          - location
                      configDefaults:
                        nullable: true
                        type: object
                        additionalProperties:
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                      configOverrides:
                        nullable: true
                        type: object
                        additionalProperties:
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                      objectStoresHealthCheckEnabled:
                        nullable: true
                        description: "A value of Nessie's chart. It is ignored, or\
                          \ files/nessie-values.yaml says what to do."
                        x-kubernetes-preserve-unknown-fields: true
                  storage:
                    nullable: true
                    type: object
                    properties:
                      s3:
                        nullable: true
                        type: object
                        properties:
                          defaultOptions:
                            nullable: true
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
                                nullable: true
                                pattern: ^https?://.+$
                                type: string
                              externalEndpoint:
                                nullable: true
                                pattern: ^https?://.+$
                                type: string
                              stsEndpoint:
                                nullable: true
                                pattern: ^https?://.+$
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
                                nullable: true
                                pattern: ^(STATIC|APPLICATION_GLOBAL)$
                                type: string
                              accessKeySecret:
                                nullable: true
                                type: object
                                properties:
                                  name:
                                    nullable: true
                                    minLength: 1
                                    type: string
                                  awsAccessKeyId:
                                    nullable: true
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    type: string
                                  awsSecretAccessKey:
                                    nullable: true
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    type: string
                                required:
                                - name
                                - awsAccessKeyId
                                - awsSecretAccessKey
                              clientIam:
                                nullable: true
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
                                    description: "A value of Nessie's chart. It is\
                                      \ ignored, or files/nessie-values.yaml says\
                                      \ what to do."
                                    x-kubernetes-preserve-unknown-fields: true
                                  statements:
                                    nullable: true
                                    description: "A value of Nessie's chart. It is\
                                      \ ignored, or files/nessie-values.yaml says\
                                      \ what to do."
                                    x-kubernetes-preserve-unknown-fields: true
                              serverIam:
                                nullable: true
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
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              allowCrossRegionAccessPoint:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                          buckets:
                            nullable: true
                            type: array
                            items:
                              nullable: true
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
                                  nullable: true
                                  pattern: ^https?://.+$
                                  type: string
                                externalEndpoint:
                                  nullable: true
                                  pattern: ^https?://.+$
                                  type: string
                                stsEndpoint:
                                  nullable: true
                                  pattern: ^https?://.+$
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
                                  nullable: true
                                  pattern: ^(STATIC|APPLICATION_GLOBAL)$
                                  type: string
                                accessKeySecret:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      minLength: 1
                                      type: string
                                    awsAccessKeyId:
                                      nullable: true
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      type: string
                                    awsSecretAccessKey:
                                      nullable: true
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      type: string
                                  required:
                                  - name
                                  - awsAccessKeyId
                                  - awsSecretAccessKey
                                clientIam:
                                  nullable: true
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
                                      description: "A value of Nessie's chart. It\
                                        \ is ignored, or files/nessie-values.yaml\
                                        \ says what to do."
                                      x-kubernetes-preserve-unknown-fields: true
                                    statements:
                                      nullable: true
                                      description: "A value of Nessie's chart. It\
                                        \ is ignored, or files/nessie-values.yaml\
                                        \ says what to do."
                                      x-kubernetes-preserve-unknown-fields: true
                                serverIam:
                                  nullable: true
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
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                allowCrossRegionAccessPoint:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                          transport:
                            nullable: true
                            description: "A value of Nessie's chart. It is ignored,\
                              \ or files/nessie-values.yaml says what to do."
                            x-kubernetes-preserve-unknown-fields: true
                          sessionCredentials:
                            nullable: true
                            description: "A value of Nessie's chart. It is ignored,\
                              \ or files/nessie-values.yaml says what to do."
                            x-kubernetes-preserve-unknown-fields: true
                      gcs:
                        nullable: true
                        type: object
                        properties:
                          defaultOptions:
                            nullable: true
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
                                nullable: true
                                pattern: ^https?://.+$
                                type: string
                              externalHost:
                                nullable: true
                                pattern: ^https?://.+$
                                type: string
                              projectId:
                                nullable: true
                                type: string
                              authType:
                                nullable: true
                                pattern: ^(NONE|USER|SERVICE_ACCOUNT|ACCESS_TOKEN|APPLICATION_DEFAULT)$
                                type: string
                              authCredentialsJsonSecret:
                                nullable: true
                                type: object
                                properties:
                                  name:
                                    nullable: true
                                    minLength: 1
                                    type: string
                                  key:
                                    nullable: true
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    type: string
                                required:
                                - name
                                - key
                              oauth2TokenSecret:
                                nullable: true
                                type: object
                                properties:
                                  name:
                                    nullable: true
                                    minLength: 1
                                    type: string
                                  token:
                                    nullable: true
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    type: string
                                  expiresAt:
                                    nullable: true
                                    description: "A value of Nessie's chart. It is\
                                      \ ignored, or files/nessie-values.yaml says\
                                      \ what to do."
                                    x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                - token
                              userProject:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              quotaProjectId:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              clientLibToken:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              encryptionKey:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              decryptionKey:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              readChunkSize:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              writeChunkSize:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              deleteBatchSize:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                          buckets:
                            nullable: true
                            type: array
                            items:
                              nullable: true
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
                                  nullable: true
                                  pattern: ^https?://.+$
                                  type: string
                                externalHost:
                                  nullable: true
                                  pattern: ^https?://.+$
                                  type: string
                                projectId:
                                  nullable: true
                                  type: string
                                authType:
                                  nullable: true
                                  pattern: ^(NONE|USER|SERVICE_ACCOUNT|ACCESS_TOKEN|APPLICATION_DEFAULT)$
                                  type: string
                                authCredentialsJsonSecret:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      minLength: 1
                                      type: string
                                    key:
                                      nullable: true
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      type: string
                                  required:
                                  - name
                                  - key
                                oauth2TokenSecret:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      minLength: 1
                                      type: string
                                    token:
                                      nullable: true
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      type: string
                                    expiresAt:
                                      nullable: true
                                      description: "A value of Nessie's chart. It\
                                        \ is ignored, or files/nessie-values.yaml\
                                        \ says what to do."
                                      x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  - token
                                userProject:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                quotaProjectId:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                clientLibToken:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                encryptionKey:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                decryptionKey:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                readChunkSize:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                writeChunkSize:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                deleteBatchSize:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                          transport:
                            nullable: true
                            description: "A value of Nessie's chart. It is ignored,\
                              \ or files/nessie-values.yaml says what to do."
                            x-kubernetes-preserve-unknown-fields: true
                      adls:
                        nullable: true
                        type: object
                        properties:
                          defaultOptions:
                            nullable: true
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
                                nullable: true
                                pattern: ^https?://.+$
                                type: string
                              externalEndpoint:
                                nullable: true
                                pattern: ^https?://.+$
                                type: string
                              authType:
                                nullable: true
                                pattern: ^(STORAGE_SHARED_KEY|SAS_TOKEN|APPLICATION_DEFAULT)$
                                type: string
                              accountSecret:
                                nullable: true
                                type: object
                                properties:
                                  name:
                                    nullable: true
                                    minLength: 1
                                    type: string
                                  accountName:
                                    nullable: true
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    type: string
                                  accountKey:
                                    nullable: true
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    type: string
                                required:
                                - name
                                - accountName
                                - accountKey
                              sasTokenSecret:
                                nullable: true
                                type: object
                                properties:
                                  name:
                                    nullable: true
                                    minLength: 1
                                    type: string
                                  sasToken:
                                    nullable: true
                                    pattern: "^[-._a-zA-Z0-9]+$"
                                    type: string
                                required:
                                - name
                                - sasToken
                              retryPolicy:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              maxRetries:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              tryTimeout:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              retryDelay:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                              maxRetryDelay:
                                nullable: true
                                description: "A value of Nessie's chart. It is ignored,\
                                  \ or files/nessie-values.yaml says what to do."
                                x-kubernetes-preserve-unknown-fields: true
                          filesystems:
                            nullable: true
                            type: array
                            items:
                              nullable: true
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
                                  nullable: true
                                  pattern: ^https?://.+$
                                  type: string
                                externalEndpoint:
                                  nullable: true
                                  pattern: ^https?://.+$
                                  type: string
                                authType:
                                  nullable: true
                                  pattern: ^(STORAGE_SHARED_KEY|SAS_TOKEN|APPLICATION_DEFAULT)$
                                  type: string
                                accountSecret:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      minLength: 1
                                      type: string
                                    accountName:
                                      nullable: true
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      type: string
                                    accountKey:
                                      nullable: true
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      type: string
                                  required:
                                  - name
                                  - accountName
                                  - accountKey
                                sasTokenSecret:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      minLength: 1
                                      type: string
                                    sasToken:
                                      nullable: true
                                      pattern: "^[-._a-zA-Z0-9]+$"
                                      type: string
                                  required:
                                  - name
                                  - sasToken
                                retryPolicy:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                maxRetries:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                tryTimeout:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                retryDelay:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                                maxRetryDelay:
                                  nullable: true
                                  description: "A value of Nessie's chart. It is ignored,\
                                    \ or files/nessie-values.yaml says what to do."
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                          transport:
                            nullable: true
                            description: "A value of Nessie's chart. It is ignored,\
                              \ or files/nessie-values.yaml says what to do."
                            x-kubernetes-preserve-unknown-fields: true
                          advancedConfig:
                            nullable: true
                            description: "A value of Nessie's chart. It is ignored,\
                              \ or files/nessie-values.yaml says what to do."
                            x-kubernetes-preserve-unknown-fields: true
                      retryAfter:
                        nullable: true
                        description: "A value of Nessie's chart. It is ignored, or\
                          \ files/nessie-values.yaml says what to do."
                        x-kubernetes-preserve-unknown-fields: true
                  enabled:
                    nullable: true
                    type: boolean
              authentication:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  firstKey:
                    nullable: true
                    type: object
                    properties:
                      secretName:
                        nullable: true
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                  oidcAuthServerUrl:
                    nullable: true
                    pattern: ^(https?://.+)?$
                    type: string
                  oidcClientId:
                    nullable: true
                    type: string
                  oidcClientSecret:
                    nullable: true
                    type: object
                    properties:
                      name:
                        nullable: true
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      key:
                        nullable: true
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
                  issuer:
                    nullable: true
                    type: string
                  audience:
                    nullable: true
                    type: string
              tls:
                nullable: true
                type: object
                properties:
                  public:
                    nullable: true
                    type: object
                    properties:
                      secretName:
                        nullable: true
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                  management:
                    nullable: true
                    type: object
                    properties:
                      secretName:
                        nullable: true
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      serverName:
                        nullable: true
                        type: string
              log:
                nullable: true
                type: object
                properties:
                  level:
                    nullable: true
                    pattern: ^(ALL|TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|OFF|FINEST|FINER|FINE|CONFIG|SEVERE|all|trace|debug|info|warn|warning|error|fatal|off|finest|finer|fine|config|severe)$
                    type: string
                  console:
                    nullable: true
                    type: object
                    properties:
                      json:
                        nullable: true
                        type: boolean
                      enabled:
                        nullable: true
                        description: "A value of Nessie's chart. It is ignored, or\
                          \ files/nessie-values.yaml says what to do."
                        x-kubernetes-preserve-unknown-fields: true
                      threshold:
                        nullable: true
                        pattern: ^(ALL|TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|OFF|FINEST|FINER|FINE|CONFIG|SEVERE|all|trace|debug|info|warn|warning|error|fatal|off|finest|finer|fine|config|severe)$
                        type: string
                      format:
                        nullable: true
                        type: string
                  file:
                    nullable: true
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  sentry:
                    nullable: true
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  categories:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      pattern: ^(ALL|TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|OFF|FINEST|FINER|FINE|CONFIG|SEVERE|all|trace|debug|info|warn|warning|error|fatal|off|finest|finer|fine|config|severe)$
                      type: string
              tracing:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  endpoint:
                    nullable: true
                    pattern: ^(https?://.+)?$
                    type: string
                  sampleRatio:
                    nullable: true
                    minimum: 0
                    maximum: 1
                    type: number
                  sample:
                    nullable: true
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  attributes:
                    nullable: true
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
              advancedConfig:
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              extraEnv:
                nullable: true
                type: array
                items:
                  nullable: true
                  type: object
                  properties:
                    name:
                      nullable: true
                      minLength: 1
                      type: string
                    value:
                      nullable: true
                      type: string
                    valueFrom:
                      nullable: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - name
              extraVolumes:
                nullable: true
                type: array
                items:
                  nullable: true
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              extraVolumeMounts:
                nullable: true
                type: array
                items:
                  nullable: true
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              service:
                nullable: true
                type: object
                properties:
                  type:
                    nullable: true
                    pattern: ^(ClusterIP|NodePort|LoadBalancer)$
                    type: string
                  portName:
                    nullable: true
                    pattern: "^([a-z]([-a-z0-9]*[a-z0-9])?)?$"
                    maxLength: 15
                    type: string
                  portNumber:
                    nullable: true
                    minimum: 1024
                    maximum: 65535
                    type: integer
                  annotations:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
                  port:
                    nullable: true
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  ports:
                    nullable: true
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
                nullable: true
                type: object
                properties:
                  portName:
                    nullable: true
                    pattern: "^([a-z]([-a-z0-9]*[a-z0-9])?)?$"
                    maxLength: 15
                    type: string
                  portNumber:
                    nullable: true
                    minimum: 1024
                    maximum: 65535
                    type: integer
                  annotations:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
              ingress:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  className:
                    nullable: true
                    type: string
                  annotations:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
                  pathType:
                    nullable: true
                    pattern: ^(Prefix|Exact|ImplementationSpecific)$
                    type: string
                  hosts:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      type: object
                      properties:
                        host:
                          nullable: true
                          type: string
                        paths:
                          nullable: true
                          type: array
                          items:
                            nullable: true
                            pattern: ^/
                            x-kubernetes-preserve-unknown-fields: true
                        service:
                          nullable: true
                          description: "A value of Nessie's chart. It is ignored,\
                            \ or files/nessie-values.yaml says what to do."
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - host
                  tls:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      type: object
                      properties:
                        hosts:
                          nullable: true
                          type: array
                          items:
                            nullable: true
                            minLength: 1
                            type: string
                        secretName:
                          nullable: true
                          pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                          type: string
              networkPolicy:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  clients:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      minProperties: 1
                      type: object
                      properties:
                        podSelector:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        namespaceSelector:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        ipBlock:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                  monitoring:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      minProperties: 1
                      type: object
                      properties:
                        podSelector:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        namespaceSelector:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        ipBlock:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              shutdown:
                nullable: true
                type: object
                properties:
                  delaySeconds:
                    nullable: true
                    minimum: 0
                    type: integer
                  gracePeriodSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
              startupProbe:
                nullable: true
                type: object
                properties:
                  initialDelaySeconds:
                    nullable: true
                    minimum: 0
                    type: integer
                  periodSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
                  timeoutSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
                  successThreshold:
                    nullable: true
                    minimum: 1
                    type: integer
                  failureThreshold:
                    nullable: true
                    minimum: 1
                    type: integer
                  terminationGracePeriodSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
              livenessProbe:
                nullable: true
                type: object
                properties:
                  initialDelaySeconds:
                    nullable: true
                    minimum: 0
                    type: integer
                  periodSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
                  timeoutSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
                  successThreshold:
                    nullable: true
                    minimum: 1
                    type: integer
                  failureThreshold:
                    nullable: true
                    minimum: 1
                    type: integer
                  terminationGracePeriodSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
              readinessProbe:
                nullable: true
                type: object
                properties:
                  initialDelaySeconds:
                    nullable: true
                    minimum: 0
                    type: integer
                  periodSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
                  timeoutSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
                  successThreshold:
                    nullable: true
                    minimum: 1
                    type: integer
                  failureThreshold:
                    nullable: true
                    minimum: 1
                    type: integer
                  terminationGracePeriodSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
              resources:
                nullable: true
                type: object
                properties:
                  requests:
                    nullable: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  limits:
                    nullable: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  claims:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              podDisruptionBudget:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  maxUnavailable:
                    nullable: true
                    pattern: "^[0-9]+%$"
                    minimum: 0
                    x-kubernetes-int-or-string: true
                  minAvailable:
                    nullable: true
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
                  annotations:
                    nullable: true
                    description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                      \ says what to do."
                    x-kubernetes-preserve-unknown-fields: true
              topologySpreadConstraints:
                nullable: true
                type: array
                items:
                  nullable: true
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              nodeSelector:
                nullable: true
                type: object
                additionalProperties:
                  nullable: true
                  type: string
              tolerations:
                nullable: true
                type: array
                items:
                  nullable: true
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              affinity:
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              priorityClassName:
                nullable: true
                type: string
              podAnnotations:
                nullable: true
                type: object
                additionalProperties:
                  nullable: true
                  type: string
              podLabels:
                nullable: true
                type: object
                additionalProperties:
                  nullable: true
                  type: string
              serviceAccount:
                nullable: true
                type: object
                properties:
                  create:
                    nullable: true
                    type: boolean
                  name:
                    nullable: true
                    pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                    type: string
                  annotations:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
              podSecurityContext:
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              securityContext:
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              serviceMonitor:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  interval:
                    nullable: true
                    pattern: "^([0-9]+(ms|s|m|h))*$"
                    type: string
                  labels:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
                  metricRelabelings:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              prometheusRule:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  labels:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
              grafanaDashboard:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  labels:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
              maintenance:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  schedule:
                    nullable: true
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                  keep:
                    nullable: true
                    minLength: 1
                    type: string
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
                    nullable: true
                    minLength: 1
                    type: string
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
                    nullable: true
                    type: boolean
                  dropped:
                    nullable: true
                    type: boolean
                  extraArgs:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      type: string
                  serviceAccount:
                    nullable: true
                    type: object
                    properties:
                      create:
                        nullable: true
                        type: boolean
                      name:
                        nullable: true
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      annotations:
                        nullable: true
                        type: object
                        additionalProperties:
                          nullable: true
                          type: string
                  secrets:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
                  extraEnv:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      type: object
                      properties:
                        name:
                          nullable: true
                          minLength: 1
                          type: string
                        value:
                          nullable: true
                          type: string
                        valueFrom:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                  activeDeadlineSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
                  tmpSizeLimit:
                    nullable: true
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                  podAnnotations:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
                  podLabels:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
                  resources:
                    nullable: true
                    type: object
                    properties:
                      requests:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        nullable: true
                        type: array
                        items:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              cleanup:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  schedule:
                    nullable: true
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                  grace:
                    nullable: true
                    minLength: 1
                    type: string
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
                    nullable: true
                    minimum: 1
                    type: integer
                  tmpSizeLimit:
                    nullable: true
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                  podAnnotations:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
                  resources:
                    nullable: true
                    type: object
                    properties:
                      requests:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        nullable: true
                        type: array
                        items:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              expireSnapshots:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  schedule:
                    nullable: true
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                  olderThan:
                    nullable: true
                    type: string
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
                    nullable: true
                    minimum: 1
                    type: integer
                  extraArgs:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      type: string
                  activeDeadlineSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
                  tmpSizeLimit:
                    nullable: true
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                  podAnnotations:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
                  resources:
                    nullable: true
                    type: object
                    properties:
                      requests:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        nullable: true
                        type: array
                        items:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              fileGc:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  schedule:
                    nullable: true
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                  keep:
                    nullable: true
                    minLength: 1
                    type: string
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
                    nullable: true
                    minLength: 1
                    type: string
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
                    nullable: true
                    type: boolean
                  dropped:
                    nullable: true
                    type: boolean
                  extraArgs:
                    nullable: true
                    type: array
                    items:
                      nullable: true
                      type: string
                  activeDeadlineSeconds:
                    nullable: true
                    minimum: 1
                    type: integer
                  tmpSizeLimit:
                    nullable: true
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                  podAnnotations:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
                  resources:
                    nullable: true
                    type: object
                    properties:
                      requests:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        nullable: true
                        type: array
                        items:
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              check:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  podAnnotations:
                    nullable: true
                    type: object
                    additionalProperties:
                      nullable: true
                      type: string
              trial:
                nullable: true
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  images:
                    nullable: true
                    type: object
                    properties:
                      postgres:
                        nullable: true
                        minLength: 1
                        type: string
                      minio:
                        nullable: true
                        minLength: 1
                        type: string
                  storage:
                    nullable: true
                    pattern: "^([0-9]+(\\.[0-9]+)?[MGT]i?)?$"
                    type: string
              test:
                nullable: true
                type: object
                properties:
                  image:
                    nullable: true
                    minLength: 1
                    type: string
              versionStoreType:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              cassandra:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              rocksdb:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              dynamodb:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              mongodb:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              bigtable:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              postgres:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              logLevel:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              metrics:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              extraServices:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              deploymentStrategy:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              gateway:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              httproute:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              gc:
                nullable: true
                description: "A value of Nessie's chart. It is ignored, or files/nessie-values.yaml\
                  \ says what to do."
                x-kubernetes-preserve-unknown-fields: true
              configMapLabels:
                nullable: true
                type: object
                additionalProperties:
                  nullable: true
                  type: string
              extraInitContainers:
                nullable: true
                type: array
                items:
                  nullable: true
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              progressDeadlineSeconds:
                nullable: true
                minimum: 6
                type: integer
              revisionHistoryLimit:
                nullable: true
                minimum: 0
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
