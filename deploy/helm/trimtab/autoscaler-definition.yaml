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
                      description: One of the sources that the operator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Which series of a result are this target's. Without it, they all are.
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
                          description: Labels of the series, each with the label of the workload that it has to equal.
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
                          description: One of the sources that the operator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Which series of a result are this target's. Without it, they all are.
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
                              description: Labels of the series, each with the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: an older sample is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    reduce:
                      description: Makes one value of several series.
                      type: string
                      enum: [sum, max, min, avg]
                    valid:
                      description: The lowest and the highest value that is believed. By default 0 and 1e15.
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
                      description: One of the sources that the operator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Which series of a result are this target's. Without it, they all are.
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
                          description: Labels of the series, each with the label of the workload that it has to equal.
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
                          description: One of the sources that the operator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Which series of a result are this target's. Without it, they all are.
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
                              description: Labels of the series, each with the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: an older sample is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    reduce:
                      description: Makes one value of several series.
                      type: string
                      enum: [sum, max, min, avg]
                    valid:
                      description: The lowest and the highest value that is believed. By default 0 and 1e15.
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
                  description: Other bounds for some times. Of those that are active, the highest count.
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
                        description: The local time at which it ends. If that is the earlier, it is on the next day.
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
                      description: Replicas for each of that one's. By default 1.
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
                      description: One of the sources that the operator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Which series of a result are this target's. Without it, they all are.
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
                          description: Labels of the series, each with the label of the workload that it has to equal.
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
                          description: One of the sources that the operator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Which series of a result are this target's. Without it, they all are.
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
                              description: Labels of the series, each with the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: an older sample is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    label:
                      description: The label of the series, or without a query of the workload, that holds it.
                      type: string
                      maxLength: 8192
                    annotation:
                      description: The annotation of the workload that holds it. It has to start with trimtab/.
                      type: string
                      maxLength: 8192
                    temporal:
                      description: It is the status of the Deployment's version in a Temporal WorkerDeployment.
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
                  description: The name of a budget that the operator has granted to this namespace.
                  type: string
                  maxLength: 8192
                budgetUse:
                  description: The accelerators that one replica takes of it. By default 1.
                  type: number
                priority:
                  description: Within the budget, the higher come first. At most what the operator has granted.
                  type: integer
                  minimum: -1000000
                  maximum: 1000000
                signals:
                  description: Each wants a count, and the largest wins.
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
                        description: Its own among the signals and guards.
                        type: string
                        maxLength: 8192
                      perReplica:
                        description: "For a total, such as requests a second: how much of it one replica carries."
                        type: number
                        minimum: 0
                        exclusiveMinimum: true
                      setpoint:
                        description: "For a level, such as latency: where it should be."
                        type: number
                        minimum: 0
                        exclusiveMinimum: true
                      maxGrowth:
                        description: "For a level: by what factor the ready replicas may grow while it gets no better."
                        type: number
                        minimum: 1
                        exclusiveMinimum: true
                      resource:
                        description: "In place of a query: the CPU or the memory of the workload's pods."
                        type: string
                        enum: [cpu, memory]
                      utilization:
                        description: "For a resource: the share of the requests that it should be at, as 0.7."
                        type: number
                        minimum: 0
                        exclusiveMinimum: true
                      container:
                        description: "For a resource: the one container that counts."
                        type: string
                        maxLength: 8192
                      completed:
                        description: A query for the items finished a second, which makes query a queue's backlog.
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          query:
                            description: PromQL that gives one series, or a scalar.
                            type: string
                            maxLength: 8192
                          source:
                            description: One of the sources that the operator lists. By default, the first.
                            type: string
                            maxLength: 8192
                          each:
                            description: Which series of a result are this target's. Without it, they all are.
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
                                description: Labels of the series, each with the label of the workload that it has to equal.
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
                                description: One of the sources that the operator lists. By default, the first.
                                type: string
                                maxLength: 8192
                              each:
                                description: Which series of a result are this target's. Without it, they all are.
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
                                    description: Labels of the series, each with the label of the workload that it has to equal.
                                    type: object
                                    maxProperties: 32
                                    additionalProperties:
                                      type: string
                          maxAge:
                            description: "With timestamp: an older sample is stale. By default 2m."
                            type: string
                            pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                          reduce:
                            description: Makes one value of several series.
                            type: string
                            enum: [sum, max, min, avg]
                          valid:
                            description: The lowest and the highest value that is believed. By default 0 and 1e15.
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
                        description: Within how long a backlog should be cleared. By default 2m.
                        type: string
                        pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                      throughput:
                        description: The items a second that one replica finishes. By default it is learned.
                        type: number
                        minimum: 0
                        exclusiveMinimum: true
                      reporting:
                        description: "Beside a sum(): a query for how many pods it covers."
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          query:
                            description: PromQL that gives one series, or a scalar.
                            type: string
                            maxLength: 8192
                          source:
                            description: One of the sources that the operator lists. By default, the first.
                            type: string
                            maxLength: 8192
                          each:
                            description: Which series of a result are this target's. Without it, they all are.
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
                                description: Labels of the series, each with the label of the workload that it has to equal.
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
                                description: One of the sources that the operator lists. By default, the first.
                                type: string
                                maxLength: 8192
                              each:
                                description: Which series of a result are this target's. Without it, they all are.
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
                                    description: Labels of the series, each with the label of the workload that it has to equal.
                                    type: object
                                    maxProperties: 32
                                    additionalProperties:
                                      type: string
                          maxAge:
                            description: "With timestamp: an older sample is stale. By default 2m."
                            type: string
                            pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                          reduce:
                            description: Makes one value of several series.
                            type: string
                            enum: [sum, max, min, avg]
                          valid:
                            description: The lowest and the highest value that is believed. By default 0 and 1e15.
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
                        description: For a workload whose replica is a group of pods.
                        type: integer
                        minimum: 1
                        maximum: 10000
                      optional:
                        description: An empty result is ignored until there has been a series.
                        type: boolean
                      demand:
                        description: With false, the forecast and a replay do not take the signal for load.
                        type: boolean
                      jump:
                        description: The factor beyond which a change is doubted, by default 4; or false.
                        x-kubernetes-preserve-unknown-fields: true
                      confirm:
                        description: How long a jump has to last. By default one cycle.
                        type: string
                        pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                      fallback:
                        description: A query that stands in while the signal is faulty.
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          query:
                            description: PromQL that gives one series, or a scalar.
                            type: string
                            maxLength: 8192
                          source:
                            description: One of the sources that the operator lists. By default, the first.
                            type: string
                            maxLength: 8192
                          each:
                            description: Which series of a result are this target's. Without it, they all are.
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
                                description: Labels of the series, each with the label of the workload that it has to equal.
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
                                description: One of the sources that the operator lists. By default, the first.
                                type: string
                                maxLength: 8192
                              each:
                                description: Which series of a result are this target's. Without it, they all are.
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
                                    description: Labels of the series, each with the label of the workload that it has to equal.
                                    type: object
                                    maxProperties: 32
                                    additionalProperties:
                                      type: string
                          maxAge:
                            description: "With timestamp: an older sample is stale. By default 2m."
                            type: string
                            pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                          reduce:
                            description: Makes one value of several series.
                            type: string
                            enum: [sum, max, min, avg]
                          valid:
                            description: The lowest and the highest value that is believed. By default 0 and 1e15.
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
                        description: One of the sources that the operator lists. By default, the first.
                        type: string
                        maxLength: 8192
                      each:
                        description: Which series of a result are this target's. Without it, they all are.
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
                            description: Labels of the series, each with the label of the workload that it has to equal.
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
                            description: One of the sources that the operator lists. By default, the first.
                            type: string
                            maxLength: 8192
                          each:
                            description: Which series of a result are this target's. Without it, they all are.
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
                                description: Labels of the series, each with the label of the workload that it has to equal.
                                type: object
                                maxProperties: 32
                                additionalProperties:
                                  type: string
                      maxAge:
                        description: "With timestamp: an older sample is stale. By default 2m."
                        type: string
                        pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                      reduce:
                        description: Makes one value of several series.
                        type: string
                        enum: [sum, max, min, avg]
                      valid:
                        description: The lowest and the highest value that is believed. By default 0 and 1e15.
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
                        description: Its own among the signals and guards.
                        type: string
                        maxLength: 8192
                      above:
                        description: A higher value sets the guard off.
                        type: number
                      below:
                        description: A lower value sets the guard off.
                        type: number
                      blocks:
                        description: What it then stops. By default a scale-down.
                        type: string
                        enum: [scale_down, scale_up, both]
                      query:
                        description: PromQL that gives one series, or a scalar.
                        type: string
                        maxLength: 8192
                      source:
                        description: One of the sources that the operator lists. By default, the first.
                        type: string
                        maxLength: 8192
                      each:
                        description: Which series of a result are this target's. Without it, they all are.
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
                            description: Labels of the series, each with the label of the workload that it has to equal.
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
                            description: One of the sources that the operator lists. By default, the first.
                            type: string
                            maxLength: 8192
                          each:
                            description: Which series of a result are this target's. Without it, they all are.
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
                                description: Labels of the series, each with the label of the workload that it has to equal.
                                type: object
                                maxProperties: 32
                                additionalProperties:
                                  type: string
                      maxAge:
                        description: "With timestamp: an older sample is stale. By default 2m."
                        type: string
                        pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                      reduce:
                        description: Makes one value of several series.
                        type: string
                        enum: [sum, max, min, avg]
                      valid:
                        description: The lowest and the highest value that is believed. By default 0 and 1e15.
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
                  description: Has replicas ready before the load comes. It is true, or has these fields.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    startup:
                      description: How far ahead to be. By default it is measured, and 1m until then.
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    risk:
                      description: The share of the time in which the load may be above the ready replicas. By default 0.005.
                      type: number
                    apply:
                      description: With false, the forecast is only shown.
                      type: boolean
                each:
                  description: Which series of a result are this target's. Without it, they all are.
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
                      description: Labels of the series, each with the label of the workload that it has to equal.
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
                      description: One of the sources that the operator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Which series of a result are this target's. Without it, they all are.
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
                          description: Labels of the series, each with the label of the workload that it has to equal.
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
                          description: One of the sources that the operator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Which series of a result are this target's. Without it, they all are.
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
                              description: Labels of the series, each with the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: an older sample is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    reduce:
                      description: Makes one value of several series.
                      type: string
                      enum: [sum, max, min, avg]
                    valid:
                      description: The lowest and the highest value that is believed. By default 0 and 1e15.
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
                  description: How long there has to be no work before zero. By default 5m.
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
                      description: One of the sources that the operator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Which series of a result are this target's. Without it, they all are.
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
                          description: Labels of the series, each with the label of the workload that it has to equal.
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
                          description: One of the sources that the operator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Which series of a result are this target's. Without it, they all are.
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
                              description: Labels of the series, each with the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: an older sample is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    reduce:
                      description: Makes one value of several series.
                      type: string
                      enum: [sum, max, min, avg]
                    valid:
                      description: The lowest and the highest value that is believed. By default 0 and 1e15.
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
                      description: One of the sources that the operator lists. By default, the first.
                      type: string
                      maxLength: 8192
                    each:
                      description: Which series of a result are this target's. Without it, they all are.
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
                          description: Labels of the series, each with the label of the workload that it has to equal.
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
                          description: One of the sources that the operator lists. By default, the first.
                          type: string
                          maxLength: 8192
                        each:
                          description: Which series of a result are this target's. Without it, they all are.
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
                              description: Labels of the series, each with the label of the workload that it has to equal.
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                    maxAge:
                      description: "With timestamp: an older sample is stale. By default 2m."
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    reduce:
                      description: Makes one value of several series.
                      type: string
                      enum: [sum, max, min, avg]
                    valid:
                      description: The lowest and the highest value that is believed. By default 0 and 1e15.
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
                      description: The count may change by so many replicas in a period.
                      type: integer
                      minimum: 0
                      maximum: 1000000
                    percent:
                      description: The count may change by so many percent in a period.
                      type: number
                    period:
                      description: Of the rate limit. By default one cycle.
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    tolerance:
                      description: How far a signal may be from the count without a change; 0.1 is 10%. By default 0 up, and 0.1 down.
                      type: number
                    window:
                      description: For how long a change has to have been wanted. By default 0s up, and 5m down.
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
                            description: The count may change by so many replicas in a period.
                            type: integer
                            minimum: 0
                            maximum: 1000000
                          percent:
                            description: The count may change by so many percent in a period.
                            type: number
                          period:
                            description: Of the rate limit. By default one cycle.
                            type: string
                            pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                        x-kubernetes-validations:
                          - rule: has(self.replicas) != has(self.percent)
                            message: a policy has either replicas or percent
                    select:
                      description: "Which limit counts: that which allows the larger change (the default), or the smaller; or no change at all."
                      type: string
                      enum: [max, min, disabled]
                scaleDown:
                  description: How fast the count may go down.
                  type: object
                  properties:
                    replicas:
                      description: The count may change by so many replicas in a period.
                      type: integer
                      minimum: 0
                      maximum: 1000000
                    percent:
                      description: The count may change by so many percent in a period.
                      type: number
                    period:
                      description: Of the rate limit. By default one cycle.
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                    tolerance:
                      description: How far a signal may be from the count without a change; 0.1 is 10%. By default 0 up, and 0.1 down.
                      type: number
                    window:
                      description: For how long a change has to have been wanted. By default 0s up, and 5m down.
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
                            description: The count may change by so many replicas in a period.
                            type: integer
                            minimum: 0
                            maximum: 1000000
                          percent:
                            description: The count may change by so many percent in a period.
                            type: number
                          period:
                            description: Of the rate limit. By default one cycle.
                            type: string
                            pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                        x-kubernetes-validations:
                          - rule: has(self.replicas) != has(self.percent)
                            message: a policy has either replicas or percent
                    select:
                      description: "Which limit counts: that which allows the larger change (the default), or the smaller; or no change at all."
                      type: string
                      enum: [max, min, disabled]
                    duringRollout:
                      description: Whether a scale-down waits for a rollout to end. The default depends on the kind.
                      type: string
                      enum: [defer, allow]
                    maxDefer:
                      description: For how long it may wait. By default 1h.
                      type: string
                      pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                settle:
                  description: How long a change may take to be applied before it counts as failed. By default 2m.
                  type: string
                  pattern: ^ *(0|([0-9]+(ms|[smhdwy]))+) *$
                breaker:
                  description: What happens on lasting bad data. A scale-down never does.
                  type: object
                  properties:
                    action:
                      description: What an open breaker does. By default it holds the count.
                      type: string
                      enum: [freeze, max, fallback]
                    replicas:
                      description: The count for the action fallback.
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
              description: What Trimtab has made of it. It is written when a count, a reason or a condition changes.
              type: object
              properties:
                observedGeneration: {description: The generation that this status is about., type: integer, format: int64}
                desiredReplicas: {description: The count that was decided., type: integer}
                currentReplicas: {description: The workload's count., type: integer}
                reason: {description: What accounts for the desired count., type: string}
                message: {description: The decision in a sentence., type: string}
                lastGoodSpec: {description: While the spec is refused it has as JSON the one that runs instead., type: string}
                shadow:
                  description: How a shadow has compared with the workload, since the instance that leads began to decide it.
                  type: object
                  properties:
                    comparedFor: {description: The length of the comparison., type: string}
                    own:
                      description: Own is about the shadow's decisions, and real about the workload's counts.
                      type: object
                      properties:
                        replicaHours: {description: What it has cost or would have cost., type: number}
                        changes: {description: How often the count changed., type: integer}
                        higherFor: {description: For how long it was the higher of the two., type: string}
                        higherByUpTo: {description: By how many replicas at most., type: integer}
                    real:
                      description: Own is about the shadow's decisions, and real about the workload's counts.
                      type: object
                      properties:
                        replicaHours: {description: What it has cost or would have cost., type: number}
                        changes: {description: How often the count changed., type: integer}
                        higherFor: {description: For how long it was the higher of the two., type: string}
                        higherByUpTo: {description: By how many replicas at most., type: integer}
                conditions:
                  description: Ready says whether the spec is in force, DataHealthy whether its readings are believed, and ScalingLimited whether a limit holds the count.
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
