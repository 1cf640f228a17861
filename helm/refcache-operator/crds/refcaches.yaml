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
        - rule: "self.metadata.name.matches('^[a-z][-a-z0-9.]{0,52}$')"
          message: "the name must start with a letter and have at most 53 characters,\
            \ as that of a Helm release"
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
              jdbc:
                properties:
                  jdbcUrl:
                    maxLength: 4096
                    x-kubernetes-validations:
                    - rule: self.matches('^jdbc:postgresql:.+')
                      message: "must name a PostgreSQL database, as jdbc:postgresql://postgres:5432/refcache\
                        \ does"
                    - rule: "!self.matches('[?&](ssl)?password=[^$]')"
                      message: holds a password; put it in the Secret jdbc.secret.name
                    type: string
                  secret:
                    type: object
                    properties:
                      name:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      username:
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
                      password:
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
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
                type: object
                properties:
                  enabled:
                    type: boolean
                  referenceTtl:
                    description: "A duration with its unit, such as PT15M or 15m,\
                      \ or 0."
                    nullable: true
                    x-kubernetes-int-or-string: true
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.matches('^(?i)(\
                        \ *0|[0-9 ]+ms|p?[0-9 ]+d|(p([0-9]+d)?t)?([0-9 ]+h)?([0-9\
                        \ ]+m)?([0-9 ]+([.,][0-9]+)?s)?) *$')"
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
                    - rule: "type(self) != string ? int(self) == 0 : self.matches('^(?i)(\
                        \ *0|[0-9 ]+ms|p?[0-9 ]+d|(p([0-9]+d)?t)?([0-9 ]+h)?([0-9\
                        \ ]+m)?([0-9 ]+([.,][0-9]+)?s)?) *$')"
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
                properties:
                  enabled:
                    type: boolean
                  restartOnChange:
                    type: boolean
                  rules:
                    type: object
                    additionalProperties:
                      minLength: 1
                      type: string
              autoscaling:
                x-kubernetes-validations:
                - rule: '!self.?enabled.orValue(false) || self.?minReplicas.orValue(3)
                    <= self.?maxReplicas.orValue(6)'
                  message: minReplicas exceeds maxReplicas
                type: object
                properties:
                  enabled:
                    type: boolean
                  minReplicas:
                    minimum: 1
                    type: integer
                  maxReplicas:
                    minimum: 1
                    type: integer
                  targetCPUUtilizationPercentage:
                    minimum: 1
                    type: integer
              backup:
                x-kubernetes-validations:
                - rule: '!self.?enabled.orValue(false) || self.?claimName.orValue('''')
                    != '''''
                  message: "enabled needs claimName, an existing PersistentVolumeClaim"
                type: object
                properties:
                  enabled:
                    type: boolean
                  schedule:
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                  claimName:
                    pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                    type: string
                  keep:
                    minimum: 1
                    nullable: true
                    type: integer
                  activeDeadlineSeconds:
                    minimum: 1
                    type: integer
                  tmpSizeLimit:
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                  podAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                  resources:
                    type: object
                    properties:
                      requests:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              image:
                type: object
                properties:
                  repository:
                    minLength: 1
                    type: string
                  tag:
                    type: string
                  pullPolicy:
                    enum:
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
              imagePullSecrets:
                type: array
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
              peerTokens:
                type: object
                properties:
                  secret:
                    type: object
                    properties:
                      name:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      key:
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
              redis:
                type: object
                properties:
                  hosts:
                    type: array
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
                  secret:
                    type: object
                    properties:
                      name:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      password:
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
              catalog:
                type: object
                properties:
                  iceberg:
                    type: object
                    properties:
                      defaultWarehouse:
                        type: string
                      warehouses:
                        type: array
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
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                      configOverrides:
                        type: object
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                  storage:
                    type: object
                    properties:
                      s3:
                        type: object
                        properties:
                          defaultOptions:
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
                          buckets:
                            type: array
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
                              required:
                              - name
                      gcs:
                        type: object
                        properties:
                          defaultOptions:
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
                                required:
                                - name
                                - token
                          buckets:
                            type: array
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
                                  required:
                                  - name
                                  - token
                              required:
                              - name
                      adls:
                        type: object
                        properties:
                          defaultOptions:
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
                          filesystems:
                            type: array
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
                              required:
                              - name
                  enabled:
                    type: boolean
              authentication:
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  firstKey:
                    type: object
                    properties:
                      secretName:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                  oidcAuthServerUrl:
                    pattern: ^(https?://.+)?$
                    nullable: true
                    type: string
                  oidcClientId:
                    nullable: true
                    type: string
                  oidcClientSecret:
                    type: object
                    properties:
                      name:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      key:
                        pattern: "^[-._a-zA-Z0-9]+$"
                        type: string
                  issuer:
                    nullable: true
                    type: string
                  audience:
                    nullable: true
                    type: string
              tls:
                type: object
                properties:
                  public:
                    type: object
                    properties:
                      secretName:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                  management:
                    type: object
                    properties:
                      secretName:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      serverName:
                        type: string
              log:
                type: object
                properties:
                  level:
                    pattern: ^(ALL|TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|OFF|FINEST|FINER|FINE|CONFIG|SEVERE|all|trace|debug|info|warn|warning|error|fatal|off|finest|finer|fine|config|severe)$
                    type: string
                  console:
                    type: object
                    properties:
                      json:
                        type: boolean
                      threshold:
                        pattern: ^(ALL|TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|OFF|FINEST|FINER|FINE|CONFIG|SEVERE|all|trace|debug|info|warn|warning|error|fatal|off|finest|finer|fine|config|severe)$
                        type: string
                      format:
                        type: string
                  categories:
                    type: object
                    additionalProperties:
                      pattern: ^(ALL|TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|OFF|FINEST|FINER|FINE|CONFIG|SEVERE|all|trace|debug|info|warn|warning|error|fatal|off|finest|finer|fine|config|severe)$
                      type: string
              tracing:
                type: object
                properties:
                  enabled:
                    type: boolean
                  endpoint:
                    pattern: ^(https?://.+)?$
                    nullable: true
                    type: string
                  sampleRatio:
                    minimum: 0
                    maximum: 1
                    type: number
              advancedConfig:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              extraEnv:
                type: array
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
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              extraVolumeMounts:
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              service:
                type: object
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
                  portNumber:
                    minimum: 1024
                    maximum: 65535
                    type: integer
                  annotations:
                    type: object
                    additionalProperties:
                      type: string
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
                properties:
                  portName:
                    pattern: "^([a-z]([-a-z0-9]*[a-z0-9])?)?$"
                    maxLength: 15
                    type: string
                  portNumber:
                    minimum: 1024
                    maximum: 65535
                    type: integer
                  annotations:
                    type: object
                    additionalProperties:
                      type: string
              ingress:
                type: object
                properties:
                  enabled:
                    type: boolean
                  className:
                    type: string
                  annotations:
                    type: object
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
                      required:
                      - host
                  tls:
                    type: array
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
                properties:
                  enabled:
                    type: boolean
                  clients:
                    type: array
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
                properties:
                  delaySeconds:
                    minimum: 0
                    nullable: true
                    type: integer
                  gracePeriodSeconds:
                    minimum: 1
                    type: integer
              startupProbe:
                type: object
                properties:
                  initialDelaySeconds:
                    minimum: 0
                    type: integer
                  periodSeconds:
                    minimum: 1
                    type: integer
                  timeoutSeconds:
                    minimum: 1
                    type: integer
                  successThreshold:
                    minimum: 1
                    type: integer
                  failureThreshold:
                    minimum: 1
                    type: integer
                  terminationGracePeriodSeconds:
                    minimum: 1
                    type: integer
              livenessProbe:
                type: object
                properties:
                  initialDelaySeconds:
                    minimum: 0
                    type: integer
                  periodSeconds:
                    minimum: 1
                    type: integer
                  timeoutSeconds:
                    minimum: 1
                    type: integer
                  successThreshold:
                    minimum: 1
                    type: integer
                  failureThreshold:
                    minimum: 1
                    type: integer
                  terminationGracePeriodSeconds:
                    minimum: 1
                    type: integer
              readinessProbe:
                type: object
                properties:
                  initialDelaySeconds:
                    minimum: 0
                    type: integer
                  periodSeconds:
                    minimum: 1
                    type: integer
                  timeoutSeconds:
                    minimum: 1
                    type: integer
                  successThreshold:
                    minimum: 1
                    type: integer
                  failureThreshold:
                    minimum: 1
                    type: integer
                  terminationGracePeriodSeconds:
                    minimum: 1
                    type: integer
              resources:
                type: object
                properties:
                  requests:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  limits:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  claims:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              podDisruptionBudget:
                type: object
                properties:
                  enabled:
                    type: boolean
                  maxUnavailable:
                    pattern: "^[0-9]+%$"
                    minimum: 0
                    x-kubernetes-int-or-string: true
              topologySpreadConstraints:
                nullable: true
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              nodeSelector:
                type: object
                additionalProperties:
                  type: string
              tolerations:
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              affinity:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              priorityClassName:
                type: string
              podAnnotations:
                type: object
                additionalProperties:
                  type: string
              podLabels:
                type: object
                additionalProperties:
                  type: string
              serviceAccount:
                type: object
                properties:
                  create:
                    type: boolean
                  name:
                    pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                    type: string
                  annotations:
                    type: object
                    additionalProperties:
                      type: string
              podSecurityContext:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              securityContext:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              serviceMonitor:
                type: object
                properties:
                  enabled:
                    type: boolean
                  interval:
                    pattern: "^([0-9]+(ms|s|m|h))*$"
                    type: string
                  labels:
                    type: object
                    additionalProperties:
                      type: string
                  metricRelabelings:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              prometheusRule:
                type: object
                properties:
                  enabled:
                    type: boolean
                  labels:
                    type: object
                    additionalProperties:
                      type: string
              grafanaDashboard:
                type: object
                properties:
                  enabled:
                    type: boolean
                  labels:
                    type: object
                    additionalProperties:
                      type: string
              maintenance:
                type: object
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                  schedule:
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                  keep:
                    minLength: 1
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.matches('^(?i)(\
                        \ *0|[0-9 ]+ms|p?[0-9 ]+d|(p([0-9]+d)?t)?([0-9 ]+h)?([0-9\
                        \ ]+m)?([0-9 ]+([.,][0-9]+)?s)?) *$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  wait:
                    minLength: 1
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.matches('^(?i)(\
                        \ *0|[0-9 ]+ms|p?[0-9 ]+d|(p([0-9]+d)?t)?([0-9 ]+h)?([0-9\
                        \ ]+m)?([0-9 ]+([.,][0-9]+)?s)?) *$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  delete:
                    type: boolean
                  dropped:
                    type: boolean
                  extraArgs:
                    type: array
                    items:
                      type: string
                  serviceAccount:
                    type: object
                    properties:
                      create:
                        type: boolean
                      name:
                        pattern: "^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$"
                        type: string
                      annotations:
                        type: object
                        additionalProperties:
                          type: string
                  secrets:
                    type: object
                    additionalProperties:
                      type: string
                  extraEnv:
                    type: array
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
                  tmpSizeLimit:
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                  podAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                  podLabels:
                    type: object
                    additionalProperties:
                      type: string
                  resources:
                    type: object
                    properties:
                      requests:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              cleanup:
                type: object
                properties:
                  enabled:
                    type: boolean
                  schedule:
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                  grace:
                    minLength: 1
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.matches('^(?i)(\
                        \ *0|[0-9 ]+ms|p?[0-9 ]+d|(p([0-9]+d)?t)?([0-9 ]+h)?([0-9\
                        \ ]+m)?([0-9 ]+([.,][0-9]+)?s)?) *$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  activeDeadlineSeconds:
                    minimum: 1
                    type: integer
                  tmpSizeLimit:
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                  podAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                  resources:
                    type: object
                    properties:
                      requests:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              expireSnapshots:
                type: object
                properties:
                  enabled:
                    type: boolean
                  schedule:
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                  olderThan:
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.matches('^(?i)(\
                        \ *0|[0-9 ]+ms|p?[0-9 ]+d|(p([0-9]+d)?t)?([0-9 ]+h)?([0-9\
                        \ ]+m)?([0-9 ]+([.,][0-9]+)?s)?) *$')"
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
                    items:
                      type: string
                  activeDeadlineSeconds:
                    minimum: 1
                    type: integer
                  tmpSizeLimit:
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                  podAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                  resources:
                    type: object
                    properties:
                      requests:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              fileGc:
                type: object
                properties:
                  enabled:
                    type: boolean
                  schedule:
                    pattern: "^(@[a-z]+|\\S+( +\\S+){4})$"
                    type: string
                  keep:
                    minLength: 1
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.matches('^(?i)(\
                        \ *0|[0-9 ]+ms|p?[0-9 ]+d|(p([0-9]+d)?t)?([0-9 ]+h)?([0-9\
                        \ ]+m)?([0-9 ]+([.,][0-9]+)?s)?) *$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  wait:
                    minLength: 1
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: "type(self) != string ? int(self) == 0 : self.matches('^(?i)(\
                        \ *0|[0-9 ]+ms|p?[0-9 ]+d|(p([0-9]+d)?t)?([0-9 ]+h)?([0-9\
                        \ ]+m)?([0-9 ]+([.,][0-9]+)?s)?) *$')"
                      message: "must be a duration with its unit, such as 15m, 1h30m,\
                        \ 7d or PT15M"
                    - rule: "type(self) != string || !self.matches('^([0-9 ]+M|.*[tT])\
                        \ *$')"
                      message: "could mean months, or is cut short; write 15m or PT15M"
                  delete:
                    type: boolean
                  dropped:
                    type: boolean
                  extraArgs:
                    type: array
                    items:
                      type: string
                  activeDeadlineSeconds:
                    minimum: 1
                    type: integer
                  tmpSizeLimit:
                    pattern: "^[0-9]+(\\.[0-9]+)?[MGT]i?$"
                    type: string
                  podAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                  resources:
                    type: object
                    properties:
                      requests:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      limits:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      claims:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
              configMapLabels:
                type: object
                additionalProperties:
                  type: string
              extraInitContainers:
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              progressDeadlineSeconds:
                minimum: 6
                type: integer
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
