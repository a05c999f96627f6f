apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: autoscalers.trimtab.dev
spec:
  group: trimtab.dev
  scope: Namespaced
  names: {kind: Autoscaler, plural: autoscalers, singular: autoscaler}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Target, type: string, jsonPath: .spec.scaleTargetRef.name}
        - {name: Mode, type: string, jsonPath: .spec.mode}
        - {name: Desired, type: integer, jsonPath: .status.desiredReplicas}
        - {name: Current, type: integer, jsonPath: .status.currentReplicas}
        - {name: Reason, type: string, jsonPath: .status.reason}
        - {name: Ready, type: string, jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Message, type: string, jsonPath: .status.message, priority: 1}
      schema:
        openAPIV3Schema:
          description: Has Trimtab decide the replicas of one workload from Prometheus queries.
          type: object
          required: [spec]
          properties:
            spec:
              description: What is scaled, and by what.
              required:
                - scaleTargetRef
                - maxReplicas
              properties:
                scaleTargetRef:
                  description: The workload, which is in the Autoscaler's namespace.
                  type: object
                  required: [name]
                  properties:
                    apiVersion: {description: Needed only for a kind that Trimtab does not know., type: string, maxLength: 317}
                    kind: {description: By default Deployment., type: string, maxLength: 63}
                    name: {description: The workload's name., type: string, maxLength: 253}
                mode:
                  description: Write sets the count, Metric offers it to an HPA, and Shadow only compares it with the real one.
                  type: string
                  default: Write
                  enum: [Write, Metric, Shadow]
                minReplicas:
                  description: The lowest count. By default 1; 0 allows scaling to zero.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                maxReplicas:
                  description: The highest count.
                  type: integer
                  minimum: 0
                  maximum: 1000000
                minFrom:
                  description: A query for a further minimum.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    query:
                      description: PromQL that gives one series, or a scalar.
                      type: string
                      maxLength: 8192
                    source:
                      description: One of the sources that the administrator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Selects the series of a result that belong to this target. By default all of them do.
                      type: object
                      properties:
                        name:
                          description: The label that holds the Autoscaler's name.
                          type: string
                          maxLength: 8192
                        namespace:
                          description: The label that holds its namespace.
                          type: string
                          maxLength: 8192
                        pod:
                          description: The label that holds a pod's name. Only the workload's ready pods then count.
                          type: string
                          maxLength: 8192
                        labels:
                          description: Maps each label of the series to the label of the workload that it has to equal.
                          type: object
                          maxProperties: 32
                          additionalProperties:
                            type: string
                    timestamp:
                      description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        query:
                          description: PromQL that gives one series, or a scalar.
                          type: string
                          maxLength: 8192
                        source:
                          description: One of the sources that the administrator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Selects the series of a result that belong to this target. By default all of them do.
                          type: object
                          properties:
                            name:
                              description: The label that holds the Autoscaler's name.
                              type: string
                              maxLength: 8192
                            namespace:
                              description: The label that holds its namespace.
                              type: string
                              maxLength: 8192
                            pod:
                              description: The label that holds a pod's name. Only the workload's ready pods then count.
                              type: string
                              maxLength: 8192
                            labels:
                              description: Maps each label of the series to the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: a sample that is older than this is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    reduce:
                      description: How to combine several series into one value.
                      type: string
                      enum: [sum, max, min, avg]
                    valid:
                      description: The lowest and the highest value that is accepted. By default 0 and 1e15.
                      type: array
                      items:
                        type: number
                      minItems: 2
                      maxItems: 2
                    onEmpty:
                      description: The number to read for an empty result, which is otherwise a fault that holds the count.
                      type: number
                    onNan:
                      description: The number to read for NaN, which is otherwise a fault that holds the count.
                      type: number
                maxFrom:
                  description: A query for a further maximum, such as a topic's partitions.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    query:
                      description: PromQL that gives one series, or a scalar.
                      type: string
                      maxLength: 8192
                    source:
                      description: One of the sources that the administrator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Selects the series of a result that belong to this target. By default all of them do.
                      type: object
                      properties:
                        name:
                          description: The label that holds the Autoscaler's name.
                          type: string
                          maxLength: 8192
                        namespace:
                          description: The label that holds its namespace.
                          type: string
                          maxLength: 8192
                        pod:
                          description: The label that holds a pod's name. Only the workload's ready pods then count.
                          type: string
                          maxLength: 8192
                        labels:
                          description: Maps each label of the series to the label of the workload that it has to equal.
                          type: object
                          maxProperties: 32
                          additionalProperties:
                            type: string
                    timestamp:
                      description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        query:
                          description: PromQL that gives one series, or a scalar.
                          type: string
                          maxLength: 8192
                        source:
                          description: One of the sources that the administrator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Selects the series of a result that belong to this target. By default all of them do.
                          type: object
                          properties:
                            name:
                              description: The label that holds the Autoscaler's name.
                              type: string
                              maxLength: 8192
                            namespace:
                              description: The label that holds its namespace.
                              type: string
                              maxLength: 8192
                            pod:
                              description: The label that holds a pod's name. Only the workload's ready pods then count.
                              type: string
                              maxLength: 8192
                            labels:
                              description: Maps each label of the series to the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: a sample that is older than this is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    reduce:
                      description: How to combine several series into one value.
                      type: string
                      enum: [sum, max, min, avg]
                    valid:
                      description: The lowest and the highest value that is accepted. By default 0 and 1e15.
                      type: array
                      items:
                        type: number
                      minItems: 2
                      maxItems: 2
                    onEmpty:
                      description: The number to read for an empty result, which is otherwise a fault that holds the count.
                      type: number
                    onNan:
                      description: The number to read for NaN, which is otherwise a fault that holds the count.
                      type: number
                schedules:
                  description: Bounds that apply at certain times. If several schedules are active, the highest bounds apply.
                  type: array
                  maxItems: 32
                  items:
                    type: object
                    properties:
                      days:
                        description: The days on which it starts. By default all.
                        type: array
                        items:
                          type: string
                          enum: [mon, tue, wed, thu, fri, sat, sun]
                      from:
                        description: The local time at which it starts, as "08:00".
                        type: string
                        maxLength: 8192
                      to:
                        description: The local time at which it ends. If it is earlier than from, it is on the next day.
                        type: string
                        maxLength: 8192
                      start:
                        description: "In place of days, from and to: a cron expression for its start, as \"0 8 * * mon-fri\"."
                        type: string
                        maxLength: 8192
                      end:
                        description: A cron expression for its end.
                        type: string
                        maxLength: 8192
                      timezone:
                        description: A name such as Europe/Oslo. By default UTC.
                        type: string
                        maxLength: 8192
                      min:
                        description: Replaces minReplicas.
                        type: integer
                        minimum: 0
                        maximum: 1000000
                      max:
                        description: Replaces maxReplicas.
                        type: integer
                        minimum: 0
                        maximum: 1000000
                    x-kubernetes-validations:
                      - rule: has(self.min) || has(self.max)
                        message: a schedule needs min or max
                      - rule: has(self.start) == has(self.end)
                        message: start and end go together
                      - rule: "!has(self.start) || !(has(self.days) || has(self.from) || has(self.to))"
                        message: start and end take the place of days, from and to
                atLeast:
                  description: A minimum that follows another target of this namespace.
                  type: object
                  required:
                    - of
                  properties:
                    of:
                      description: Its name.
                      type: string
                      maxLength: 8192
                    ratio:
                      description: The replicas to keep for each replica of that target. By default 1.
                      type: number
                      minimum: 0
                      exclusiveMinimum: true
                state:
                  description: "Where the workload's version state comes from: a query and its label, or the workload itself."
                  type: object
                  properties:
                    query:
                      description: PromQL that gives one series, or a scalar.
                      type: string
                      maxLength: 8192
                    source:
                      description: One of the sources that the administrator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Selects the series of a result that belong to this target. By default all of them do.
                      type: object
                      properties:
                        name:
                          description: The label that holds the Autoscaler's name.
                          type: string
                          maxLength: 8192
                        namespace:
                          description: The label that holds its namespace.
                          type: string
                          maxLength: 8192
                        pod:
                          description: The label that holds a pod's name. Only the workload's ready pods then count.
                          type: string
                          maxLength: 8192
                        labels:
                          description: Maps each label of the series to the label of the workload that it has to equal.
                          type: object
                          maxProperties: 32
                          additionalProperties:
                            type: string
                    timestamp:
                      description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        query:
                          description: PromQL that gives one series, or a scalar.
                          type: string
                          maxLength: 8192
                        source:
                          description: One of the sources that the administrator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Selects the series of a result that belong to this target. By default all of them do.
                          type: object
                          properties:
                            name:
                              description: The label that holds the Autoscaler's name.
                              type: string
                              maxLength: 8192
                            namespace:
                              description: The label that holds its namespace.
                              type: string
                              maxLength: 8192
                            pod:
                              description: The label that holds a pod's name. Only the workload's ready pods then count.
                              type: string
                              maxLength: 8192
                            labels:
                              description: Maps each label of the series to the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: a sample that is older than this is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    label:
                      description: "The label that holds the state: on the query's series, or on the workload if there is no query."
                      type: string
                      maxLength: 8192
                    annotation:
                      description: The annotation of the workload that holds the state. It has to start with trimtab/.
                      type: string
                      maxLength: 8192
                    temporal:
                      description: Read the state from the status of the Deployment's version in a Temporal WorkerDeployment.
                      type: boolean
                when:
                  description: The bounds in each version state.
                  type: object
                  maxProperties: 32
                  additionalProperties:
                    type: object
                    properties:
                      min:
                        description: Replaces minReplicas.
                        type: integer
                        minimum: 0
                        maximum: 1000000
                      max:
                        description: Replaces maxReplicas.
                        type: integer
                        minimum: 0
                        maximum: 1000000
                budget:
                  description: The name of a budget that the administrator has granted to this namespace.
                  type: string
                  maxLength: 8192
                budgetUse:
                  description: The accelerators of the budget that one replica uses. By default 1.
                  type: number
                priority:
                  description: Within the budget, higher priorities are served first. At most what the administrator has granted.
                  type: integer
                  minimum: -1000000
                  maximum: 1000000
                signals:
                  description: The metrics to scale on. Each gives a replica count, and the largest is used.
                  type: array
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        description: A name that is unique among the signals and guards.
                        type: string
                        maxLength: 8192
                      perReplica:
                        description: How much of a total, such as requests per second, one replica should handle.
                        type: number
                        minimum: 0
                        exclusiveMinimum: true
                      setpoint:
                        description: The target value of a metric that is not a total, such as latency.
                        type: number
                        minimum: 0
                        exclusiveMinimum: true
                      maxGrowth:
                        description: "With setpoint: the factor by which the ready replicas may grow while the value does not improve."
                        type: number
                        minimum: 1
                        exclusiveMinimum: true
                      resource:
                        description: "In place of a query: the CPU or the memory of the workload's pods."
                        type: string
                        enum: [cpu, memory]
                      utilization:
                        description: "With resource: the target usage as a fraction of the pods' requests, such as 0.7."
                        type: number
                        minimum: 0
                        exclusiveMinimum: true
                      container:
                        description: "With resource: measure only this container."
                        type: string
                        maxLength: 8192
                      completed:
                        description: A query for the items finished per second. With it, query is read as a queue's backlog.
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          query:
                            description: PromQL that gives one series, or a scalar.
                            type: string
                            maxLength: 8192
                          source:
                            description: One of the sources that the administrator lists. By default, the first.
                            type: string
                            maxLength: 8192
                          each:
                            description: Selects the series of a result that belong to this target. By default all of them do.
                            type: object
                            properties:
                              name:
                                description: The label that holds the Autoscaler's name.
                                type: string
                                maxLength: 8192
                              namespace:
                                description: The label that holds its namespace.
                                type: string
                                maxLength: 8192
                              pod:
                                description: The label that holds a pod's name. Only the workload's ready pods then count.
                                type: string
                                maxLength: 8192
                              labels:
                                description: Maps each label of the series to the label of the workload that it has to equal.
                                type: object
                                maxProperties: 32
                                additionalProperties:
                                  type: string
                          timestamp:
                            description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              query:
                                description: PromQL that gives one series, or a scalar.
                                type: string
                                maxLength: 8192
                              source:
                                description: One of the sources that the administrator lists. By default, the first.
                                type: string
                                maxLength: 8192
                              each:
                                description: Selects the series of a result that belong to this target. By default all of them do.
                                type: object
                                properties:
                                  name:
                                    description: The label that holds the Autoscaler's name.
                                    type: string
                                    maxLength: 8192
                                  namespace:
                                    description: The label that holds its namespace.
                                    type: string
                                    maxLength: 8192
                                  pod:
                                    description: The label that holds a pod's name. Only the workload's ready pods then count.
                                    type: string
                                    maxLength: 8192
                                  labels:
                                    description: Maps each label of the series to the label of the workload that it has to equal.
                                    type: object
                                    maxProperties: 32
                                    additionalProperties:
                                      type: string
                          maxAge:
                            description: "With timestamp: a sample that is older than this is stale. By default 2m."
                            type: string
                            pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                          reduce:
                            description: How to combine several series into one value.
                            type: string
                            enum: [sum, max, min, avg]
                          valid:
                            description: The lowest and the highest value that is accepted. By default 0 and 1e15.
                            type: array
                            items:
                              type: number
                            minItems: 2
                            maxItems: 2
                          onEmpty:
                            description: The number to read for an empty result, which is otherwise a fault that holds the count.
                            type: number
                          onNan:
                            description: The number to read for NaN, which is otherwise a fault that holds the count.
                            type: number
                      drain:
                        description: The time in which a backlog should be cleared. By default 2m.
                        type: string
                        pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                      throughput:
                        description: The items per second that one replica finishes. By default it is learned.
                        type: number
                        minimum: 0
                        exclusiveMinimum: true
                      reporting:
                        description: "If query is a sum() over pods: a query for how many pods it covers."
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          query:
                            description: PromQL that gives one series, or a scalar.
                            type: string
                            maxLength: 8192
                          source:
                            description: One of the sources that the administrator lists. By default, the first.
                            type: string
                            maxLength: 8192
                          each:
                            description: Selects the series of a result that belong to this target. By default all of them do.
                            type: object
                            properties:
                              name:
                                description: The label that holds the Autoscaler's name.
                                type: string
                                maxLength: 8192
                              namespace:
                                description: The label that holds its namespace.
                                type: string
                                maxLength: 8192
                              pod:
                                description: The label that holds a pod's name. Only the workload's ready pods then count.
                                type: string
                                maxLength: 8192
                              labels:
                                description: Maps each label of the series to the label of the workload that it has to equal.
                                type: object
                                maxProperties: 32
                                additionalProperties:
                                  type: string
                          timestamp:
                            description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              query:
                                description: PromQL that gives one series, or a scalar.
                                type: string
                                maxLength: 8192
                              source:
                                description: One of the sources that the administrator lists. By default, the first.
                                type: string
                                maxLength: 8192
                              each:
                                description: Selects the series of a result that belong to this target. By default all of them do.
                                type: object
                                properties:
                                  name:
                                    description: The label that holds the Autoscaler's name.
                                    type: string
                                    maxLength: 8192
                                  namespace:
                                    description: The label that holds its namespace.
                                    type: string
                                    maxLength: 8192
                                  pod:
                                    description: The label that holds a pod's name. Only the workload's ready pods then count.
                                    type: string
                                    maxLength: 8192
                                  labels:
                                    description: Maps each label of the series to the label of the workload that it has to equal.
                                    type: object
                                    maxProperties: 32
                                    additionalProperties:
                                      type: string
                          maxAge:
                            description: "With timestamp: a sample that is older than this is stale. By default 2m."
                            type: string
                            pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                          reduce:
                            description: How to combine several series into one value.
                            type: string
                            enum: [sum, max, min, avg]
                          valid:
                            description: The lowest and the highest value that is accepted. By default 0 and 1e15.
                            type: array
                            items:
                              type: number
                            minItems: 2
                            maxItems: 2
                          onEmpty:
                            description: The number to read for an empty result, which is otherwise a fault that holds the count.
                            type: number
                          onNan:
                            description: The number to read for NaN, which is otherwise a fault that holds the count.
                            type: number
                      perPod:
                        description: The query has one series for each pod.
                        type: boolean
                      podsPerReplica:
                        description: The number of pods in one replica, if a replica is a group of pods.
                        type: integer
                        minimum: 1
                        maximum: 10000
                      optional:
                        description: An empty result is ignored until there has been a series.
                        type: boolean
                      demand:
                        description: With false, the forecast and a replay do not treat the signal as load.
                        type: boolean
                      jump:
                        description: A change by more than this factor has to be confirmed. By default 4; false turns the check off.
                        x-kubernetes-preserve-unknown-fields: true
                      confirm:
                        description: How long a jump has to last to be accepted. By default one cycle.
                        type: string
                        pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                      fallback:
                        description: A query that is used instead while the signal is faulty.
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          query:
                            description: PromQL that gives one series, or a scalar.
                            type: string
                            maxLength: 8192
                          source:
                            description: One of the sources that the administrator lists. By default, the first.
                            type: string
                            maxLength: 8192
                          each:
                            description: Selects the series of a result that belong to this target. By default all of them do.
                            type: object
                            properties:
                              name:
                                description: The label that holds the Autoscaler's name.
                                type: string
                                maxLength: 8192
                              namespace:
                                description: The label that holds its namespace.
                                type: string
                                maxLength: 8192
                              pod:
                                description: The label that holds a pod's name. Only the workload's ready pods then count.
                                type: string
                                maxLength: 8192
                              labels:
                                description: Maps each label of the series to the label of the workload that it has to equal.
                                type: object
                                maxProperties: 32
                                additionalProperties:
                                  type: string
                          timestamp:
                            description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              query:
                                description: PromQL that gives one series, or a scalar.
                                type: string
                                maxLength: 8192
                              source:
                                description: One of the sources that the administrator lists. By default, the first.
                                type: string
                                maxLength: 8192
                              each:
                                description: Selects the series of a result that belong to this target. By default all of them do.
                                type: object
                                properties:
                                  name:
                                    description: The label that holds the Autoscaler's name.
                                    type: string
                                    maxLength: 8192
                                  namespace:
                                    description: The label that holds its namespace.
                                    type: string
                                    maxLength: 8192
                                  pod:
                                    description: The label that holds a pod's name. Only the workload's ready pods then count.
                                    type: string
                                    maxLength: 8192
                                  labels:
                                    description: Maps each label of the series to the label of the workload that it has to equal.
                                    type: object
                                    maxProperties: 32
                                    additionalProperties:
                                      type: string
                          maxAge:
                            description: "With timestamp: a sample that is older than this is stale. By default 2m."
                            type: string
                            pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                          reduce:
                            description: How to combine several series into one value.
                            type: string
                            enum: [sum, max, min, avg]
                          valid:
                            description: The lowest and the highest value that is accepted. By default 0 and 1e15.
                            type: array
                            items:
                              type: number
                            minItems: 2
                            maxItems: 2
                          onEmpty:
                            description: The number to read for an empty result, which is otherwise a fault that holds the count.
                            type: number
                          onNan:
                            description: The number to read for NaN, which is otherwise a fault that holds the count.
                            type: number
                          value:
                            description: A number in place of a query. It can only raise the count.
                            type: number
                      query:
                        description: PromQL that gives one series, or a scalar.
                        type: string
                        maxLength: 8192
                      source:
                        description: One of the sources that the administrator lists. By default, the first.
                        type: string
                        maxLength: 8192
                      each:
                        description: Selects the series of a result that belong to this target. By default all of them do.
                        type: object
                        properties:
                          name:
                            description: The label that holds the Autoscaler's name.
                            type: string
                            maxLength: 8192
                          namespace:
                            description: The label that holds its namespace.
                            type: string
                            maxLength: 8192
                          pod:
                            description: The label that holds a pod's name. Only the workload's ready pods then count.
                            type: string
                            maxLength: 8192
                          labels:
                            description: Maps each label of the series to the label of the workload that it has to equal.
                            type: object
                            maxProperties: 32
                            additionalProperties:
                              type: string
                      timestamp:
                        description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          query:
                            description: PromQL that gives one series, or a scalar.
                            type: string
                            maxLength: 8192
                          source:
                            description: One of the sources that the administrator lists. By default, the first.
                            type: string
                            maxLength: 8192
                          each:
                            description: Selects the series of a result that belong to this target. By default all of them do.
                            type: object
                            properties:
                              name:
                                description: The label that holds the Autoscaler's name.
                                type: string
                                maxLength: 8192
                              namespace:
                                description: The label that holds its namespace.
                                type: string
                                maxLength: 8192
                              pod:
                                description: The label that holds a pod's name. Only the workload's ready pods then count.
                                type: string
                                maxLength: 8192
                              labels:
                                description: Maps each label of the series to the label of the workload that it has to equal.
                                type: object
                                maxProperties: 32
                                additionalProperties:
                                  type: string
                      maxAge:
                        description: "With timestamp: a sample that is older than this is stale. By default 2m."
                        type: string
                        pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                      reduce:
                        description: How to combine several series into one value.
                        type: string
                        enum: [sum, max, min, avg]
                      valid:
                        description: The lowest and the highest value that is accepted. By default 0 and 1e15.
                        type: array
                        items:
                          type: number
                        minItems: 2
                        maxItems: 2
                      onEmpty:
                        description: The number to read for an empty result, which is otherwise a fault that holds the count.
                        type: number
                      onNan:
                        description: The number to read for NaN, which is otherwise a fault that holds the count.
                        type: number
                    x-kubernetes-validations:
                      - rule: has(self.query) != has(self.resource)
                        message: a signal has either query or resource
                      - rule: "[has(self.perReplica), has(self.setpoint), has(self.utilization)].filter(given, given).size() <= 1"
                        message: a signal has just one of perReplica, setpoint and utilization
                      - rule: "!has(self.utilization) || has(self.resource)"
                        message: utilization needs resource
                      - rule: "!has(self.utilization) || self.utilization <= 10.0"
                        message: utilization is a share of the requests; 0.7 means 70%
                guards:
                  description: Queries that hold the count while they are beyond a bound.
                  type: array
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        description: A name that is unique among the signals and guards.
                        type: string
                        maxLength: 8192
                      above:
                        description: The guard triggers when the value is above this.
                        type: number
                      below:
                        description: The guard triggers when the value is below this.
                        type: number
                      blocks:
                        description: What the guard blocks when it triggers. By default a scale-down.
                        type: string
                        enum: [scale_down, scale_up, both]
                      query:
                        description: PromQL that gives one series, or a scalar.
                        type: string
                        maxLength: 8192
                      source:
                        description: One of the sources that the administrator lists. By default, the first.
                        type: string
                        maxLength: 8192
                      each:
                        description: Selects the series of a result that belong to this target. By default all of them do.
                        type: object
                        properties:
                          name:
                            description: The label that holds the Autoscaler's name.
                            type: string
                            maxLength: 8192
                          namespace:
                            description: The label that holds its namespace.
                            type: string
                            maxLength: 8192
                          pod:
                            description: The label that holds a pod's name. Only the workload's ready pods then count.
                            type: string
                            maxLength: 8192
                          labels:
                            description: Maps each label of the series to the label of the workload that it has to equal.
                            type: object
                            maxProperties: 32
                            additionalProperties:
                              type: string
                      timestamp:
                        description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          query:
                            description: PromQL that gives one series, or a scalar.
                            type: string
                            maxLength: 8192
                          source:
                            description: One of the sources that the administrator lists. By default, the first.
                            type: string
                            maxLength: 8192
                          each:
                            description: Selects the series of a result that belong to this target. By default all of them do.
                            type: object
                            properties:
                              name:
                                description: The label that holds the Autoscaler's name.
                                type: string
                                maxLength: 8192
                              namespace:
                                description: The label that holds its namespace.
                                type: string
                                maxLength: 8192
                              pod:
                                description: The label that holds a pod's name. Only the workload's ready pods then count.
                                type: string
                                maxLength: 8192
                              labels:
                                description: Maps each label of the series to the label of the workload that it has to equal.
                                type: object
                                maxProperties: 32
                                additionalProperties:
                                  type: string
                      maxAge:
                        description: "With timestamp: a sample that is older than this is stale. By default 2m."
                        type: string
                        pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                      reduce:
                        description: How to combine several series into one value.
                        type: string
                        enum: [sum, max, min, avg]
                      valid:
                        description: The lowest and the highest value that is accepted. By default 0 and 1e15.
                        type: array
                        items:
                          type: number
                        minItems: 2
                        maxItems: 2
                      onEmpty:
                        description: The number to read for an empty result, which is otherwise a fault that holds the count.
                        type: number
                      onNan:
                        description: The number to read for NaN, which is otherwise a fault that holds the count.
                        type: number
                    x-kubernetes-validations:
                      - rule: has(self.query)
                        message: a guard needs a query
                      - rule: has(self.above) || has(self.below)
                        message: a guard needs above or below
                forecast:
                  description: Scales up ahead of the forecast load. Set it to true, or set its fields.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    startup:
                      description: How long a replica takes to become ready, which is how far ahead the forecast looks. By default it is measured, and 1m until then.
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    risk:
                      description: The share of the time in which the load may be above the ready replicas. By default 0.005.
                      type: number
                    apply:
                      description: With false, the forecast is only shown.
                      type: boolean
                each:
                  description: Selects the series of a result that belong to this target. By default all of them do.
                  type: object
                  properties:
                    name:
                      description: The label that holds the Autoscaler's name.
                      type: string
                      maxLength: 8192
                    namespace:
                      description: The label that holds its namespace.
                      type: string
                      maxLength: 8192
                    pod:
                      description: The label that holds a pod's name. Only the workload's ready pods then count.
                      type: string
                      maxLength: 8192
                    labels:
                      description: Maps each label of the series to the label of the workload that it has to equal.
                      type: object
                      maxProperties: 32
                      additionalProperties:
                        type: string
                activity:
                  description: "Where zero is allowed: a query that is above 0 when there is work."
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    query:
                      description: PromQL that gives one series, or a scalar.
                      type: string
                      maxLength: 8192
                    source:
                      description: One of the sources that the administrator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Selects the series of a result that belong to this target. By default all of them do.
                      type: object
                      properties:
                        name:
                          description: The label that holds the Autoscaler's name.
                          type: string
                          maxLength: 8192
                        namespace:
                          description: The label that holds its namespace.
                          type: string
                          maxLength: 8192
                        pod:
                          description: The label that holds a pod's name. Only the workload's ready pods then count.
                          type: string
                          maxLength: 8192
                        labels:
                          description: Maps each label of the series to the label of the workload that it has to equal.
                          type: object
                          maxProperties: 32
                          additionalProperties:
                            type: string
                    timestamp:
                      description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        query:
                          description: PromQL that gives one series, or a scalar.
                          type: string
                          maxLength: 8192
                        source:
                          description: One of the sources that the administrator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Selects the series of a result that belong to this target. By default all of them do.
                          type: object
                          properties:
                            name:
                              description: The label that holds the Autoscaler's name.
                              type: string
                              maxLength: 8192
                            namespace:
                              description: The label that holds its namespace.
                              type: string
                              maxLength: 8192
                            pod:
                              description: The label that holds a pod's name. Only the workload's ready pods then count.
                              type: string
                              maxLength: 8192
                            labels:
                              description: Maps each label of the series to the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: a sample that is older than this is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    reduce:
                      description: How to combine several series into one value.
                      type: string
                      enum: [sum, max, min, avg]
                    valid:
                      description: The lowest and the highest value that is accepted. By default 0 and 1e15.
                      type: array
                      items:
                        type: number
                      minItems: 2
                      maxItems: 2
                    onEmpty:
                      description: The number to read for an empty result, which is otherwise a fault that holds the count.
                      type: number
                    onNan:
                      description: The number to read for NaN, which is otherwise a fault that holds the count.
                      type: number
                idleAfter:
                  description: How long there has to be no work before scaling to zero. By default 5m.
                  type: string
                  pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                ready:
                  description: A query for the ready replicas, in place of what Kubernetes says.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    query:
                      description: PromQL that gives one series, or a scalar.
                      type: string
                      maxLength: 8192
                    source:
                      description: One of the sources that the administrator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Selects the series of a result that belong to this target. By default all of them do.
                      type: object
                      properties:
                        name:
                          description: The label that holds the Autoscaler's name.
                          type: string
                          maxLength: 8192
                        namespace:
                          description: The label that holds its namespace.
                          type: string
                          maxLength: 8192
                        pod:
                          description: The label that holds a pod's name. Only the workload's ready pods then count.
                          type: string
                          maxLength: 8192
                        labels:
                          description: Maps each label of the series to the label of the workload that it has to equal.
                          type: object
                          maxProperties: 32
                          additionalProperties:
                            type: string
                    timestamp:
                      description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        query:
                          description: PromQL that gives one series, or a scalar.
                          type: string
                          maxLength: 8192
                        source:
                          description: One of the sources that the administrator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Selects the series of a result that belong to this target. By default all of them do.
                          type: object
                          properties:
                            name:
                              description: The label that holds the Autoscaler's name.
                              type: string
                              maxLength: 8192
                            namespace:
                              description: The label that holds its namespace.
                              type: string
                              maxLength: 8192
                            pod:
                              description: The label that holds a pod's name. Only the workload's ready pods then count.
                              type: string
                              maxLength: 8192
                            labels:
                              description: Maps each label of the series to the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: a sample that is older than this is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    reduce:
                      description: How to combine several series into one value.
                      type: string
                      enum: [sum, max, min, avg]
                    valid:
                      description: The lowest and the highest value that is accepted. By default 0 and 1e15.
                      type: array
                      items:
                        type: number
                      minItems: 2
                      maxItems: 2
                    onEmpty:
                      description: The number to read for an empty result, which is otherwise a fault that holds the count.
                      type: number
                    onNan:
                      description: The number to read for NaN, which is otherwise a fault that holds the count.
                      type: number
                rollout:
                  description: A query that is not 0 during a rollout, in place of what Kubernetes says.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    query:
                      description: PromQL that gives one series, or a scalar.
                      type: string
                      maxLength: 8192
                    source:
                      description: One of the sources that the administrator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Selects the series of a result that belong to this target. By default all of them do.
                      type: object
                      properties:
                        name:
                          description: The label that holds the Autoscaler's name.
                          type: string
                          maxLength: 8192
                        namespace:
                          description: The label that holds its namespace.
                          type: string
                          maxLength: 8192
                        pod:
                          description: The label that holds a pod's name. Only the workload's ready pods then count.
                          type: string
                          maxLength: 8192
                        labels:
                          description: Maps each label of the series to the label of the workload that it has to equal.
                          type: object
                          maxProperties: 32
                          additionalProperties:
                            type: string
                    timestamp:
                      description: A query for the Unix time of the newest sample, as max(timestamp(backlog)).
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        query:
                          description: PromQL that gives one series, or a scalar.
                          type: string
                          maxLength: 8192
                        source:
                          description: One of the sources that the administrator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Selects the series of a result that belong to this target. By default all of them do.
                          type: object
                          properties:
                            name:
                              description: The label that holds the Autoscaler's name.
                              type: string
                              maxLength: 8192
                            namespace:
                              description: The label that holds its namespace.
                              type: string
                              maxLength: 8192
                            pod:
                              description: The label that holds a pod's name. Only the workload's ready pods then count.
                              type: string
                              maxLength: 8192
                            labels:
                              description: Maps each label of the series to the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: a sample that is older than this is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    reduce:
                      description: How to combine several series into one value.
                      type: string
                      enum: [sum, max, min, avg]
                    valid:
                      description: The lowest and the highest value that is accepted. By default 0 and 1e15.
                      type: array
                      items:
                        type: number
                      minItems: 2
                      maxItems: 2
                    onEmpty:
                      description: The number to read for an empty result, which is otherwise a fault that holds the count.
                      type: number
                    onNan:
                      description: The number to read for NaN, which is otherwise a fault that holds the count.
                      type: number
                scaleUp:
                  description: How fast the count may go up.
                  type: object
                  properties:
                    replicas:
                      description: The count may change by this many replicas in a period.
                      type: integer
                      minimum: 0
                      maximum: 1000000
                    percent:
                      description: The count may change by this percentage in a period.
                      type: number
                    period:
                      description: The period of the rate limit. By default one cycle.
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    tolerance:
                      description: How far a signal may be from the count without a change; 0.1 is 10%. By default 0 up, and 0.1 down.
                      type: number
                    window:
                      description: "The stabilization window: how long a change has to be wanted before it is made. By default 0s up, and 5m down."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    policies:
                      description: Several rate limits, as in an HPA.
                      type: array
                      maxItems: 32
                      items:
                        type: object
                        properties:
                          replicas:
                            description: The count may change by this many replicas in a period.
                            type: integer
                            minimum: 0
                            maximum: 1000000
                          percent:
                            description: The count may change by this percentage in a period.
                            type: number
                          period:
                            description: The period of the rate limit. By default one cycle.
                            type: string
                            pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                        x-kubernetes-validations:
                          - rule: has(self.replicas) != has(self.percent)
                            message: a policy has either replicas or percent
                    select:
                      description: "Which rate limit applies: the one that allows the larger change (max, the default) or the smaller (min); disabled allows no change."
                      type: string
                      enum: [max, min, disabled]
                scaleDown:
                  description: How fast the count may go down.
                  type: object
                  properties:
                    replicas:
                      description: The count may change by this many replicas in a period.
                      type: integer
                      minimum: 0
                      maximum: 1000000
                    percent:
                      description: The count may change by this percentage in a period.
                      type: number
                    period:
                      description: The period of the rate limit. By default one cycle.
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    tolerance:
                      description: How far a signal may be from the count without a change; 0.1 is 10%. By default 0 up, and 0.1 down.
                      type: number
                    window:
                      description: "The stabilization window: how long a change has to be wanted before it is made. By default 0s up, and 5m down."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    policies:
                      description: Several rate limits, as in an HPA.
                      type: array
                      maxItems: 32
                      items:
                        type: object
                        properties:
                          replicas:
                            description: The count may change by this many replicas in a period.
                            type: integer
                            minimum: 0
                            maximum: 1000000
                          percent:
                            description: The count may change by this percentage in a period.
                            type: number
                          period:
                            description: The period of the rate limit. By default one cycle.
                            type: string
                            pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                        x-kubernetes-validations:
                          - rule: has(self.replicas) != has(self.percent)
                            message: a policy has either replicas or percent
                    select:
                      description: "Which rate limit applies: the one that allows the larger change (max, the default) or the smaller (min); disabled allows no change."
                      type: string
                      enum: [max, min, disabled]
                    duringRollout:
                      description: Whether a scale-down waits for a rollout to end. The default depends on the kind.
                      type: string
                      enum: [defer, allow]
                    maxDefer:
                      description: The longest that a scale-down waits for a rollout. By default 1h.
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                settle:
                  description: How long a change may take to be applied before it counts as failed. By default 2m.
                  type: string
                  pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                breaker:
                  description: What happens when bad data persists. Bad data never causes a scale-down.
                  type: object
                  properties:
                    action:
                      description: What an open breaker does. By default it holds the count.
                      type: string
                      enum: [freeze, max, fallback]
                    replicas:
                      description: The replica count to use when action is fallback.
                      type: integer
                      minimum: 0
                      maximum: 1000000
                    "on":
                      description: The faults that can open it; by default all but jump. In YAML this key needs quotes.
                      type: array
                      items:
                        type: string
                        enum: [unreachable, query_error, partial, empty, ambiguous, nan, infinite, out_of_range, stale, jump, guard]
                    tripAfter:
                      description: The cycles with such a fault that open it. By default 3.
                      type: integer
                      minimum: 1
                      maximum: 1000000
                    closeAfter:
                      description: The clean cycles in a row that close it. By default 3.
                      type: integer
                      minimum: 1
                      maximum: 1000000
                labels:
                  description: More labels for the target's gauges.
                  type: object
                  maxProperties: 32
                  additionalProperties:
                    type: string
              type: object
              x-kubernetes-validations:
                - rule: "!has(self.minReplicas) || self.minReplicas <= self.maxReplicas"
                  message: minReplicas is above maxReplicas
            status:
              description: Trimtab's latest decision. It is written when a count, a reason or a condition changes.
              type: object
              properties:
                observedGeneration: {description: The generation that this status is about., type: integer, format: int64}
                desiredReplicas: {description: The count that was decided., type: integer}
                currentReplicas: {description: The workload's count., type: integer}
                reason: {description: What accounts for the desired count., type: string}
                message: {description: The decision in a sentence., type: string}
                lastGoodSpec: {description: The JSON of the spec that is used while this one is refused., type: string}
                shadow:
                  description: How a shadow has compared with the workload, since the current leader began to evaluate it.
                  type: object
                  properties:
                    comparedFor: {description: The length of the comparison., type: string}
                    own:
                      description: The field own describes the shadow's decisions, and real describes the workload's counts.
                      type: object
                      properties:
                        replicaHours: {description: The replica-hours that it used or would have used., type: number}
                        changes: {description: How often the count changed., type: integer}
                        higherFor: {description: For how long it was the higher of the two., type: string}
                        higherByUpTo: {description: The most replicas by which it was higher., type: integer}
                    real:
                      description: The field own describes the shadow's decisions, and real describes the workload's counts.
                      type: object
                      properties:
                        replicaHours: {description: The replica-hours that it used or would have used., type: number}
                        changes: {description: How often the count changed., type: integer}
                        higherFor: {description: For how long it was the higher of the two., type: string}
                        higherByUpTo: {description: The most replicas by which it was higher., type: integer}
                conditions:
                  description: Ready says whether the spec is in use, DataHealthy whether its readings are accepted, and ScalingLimited whether the desired count is limited.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status, reason, message, lastTransitionTime]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
