# The members of replay --format json, with one item of each list.
from: '2026-01-05T12:00:00Z'
to: '2026-01-05T12:40:00Z'
cycles: 41
interval_seconds: 60
assumptions: [<string>]
targets:
  - name: web
    namespace: shop
    policy:
      replica_hours: <number>
      unserved_share: <number>
      changes: <number>
      replicas:
        - {time: '2026-01-05T12:00:00Z', count: 7}
    hpa:
      replica_hours: <number>
      unserved_share: <number>
      changes: <number>
      replicas:
        - {time: '2026-01-05T12:00:00Z', count: 7}
    actual: null
    breaker:
      not_closed_seconds: 960
      open_seconds: 0
      seconds_by_fault: {empty: 180, nan: 240, out_of_range: 180, jump: 180, guard: 180}
    decisions:
      - time: '2026-01-05T12:12:00Z'
        current: 12
        desired: 12
        breaker: suspect
        reason: breaker_hold
        faults: [nan]
        explanation: <string>
pools:
  - name: model
    namespace: shop
    policy:
      replica_hours: <number>
      unserved_share: <number>
      changes: <number>
      replicas:
        - {time: '2026-01-05T12:00:00Z', count: 7}
      cost: <number>
    variants:
      shop/small:
        replica_hours: <number>
        unserved_share: null
        changes: <number>
        replicas:
          - {time: '2026-01-05T12:00:00Z', count: 4}
        cost: <number>
      shop/large:
        replica_hours: <number>
        unserved_share: null
        changes: <number>
        replicas:
          - {time: '2026-01-05T12:00:00Z', count: 1}
        cost: <number>
    actual: null
    breaker:
      not_closed_seconds: 960
      open_seconds: 0
      seconds_by_fault: {empty: 180, nan: 240, out_of_range: 180, jump: 180, guard: 180}
    decisions:
      - time: '2026-01-05T12:12:00Z'
        current: 12
        desired: 12
        breaker: suspect
        reason: breaker_hold
        faults: [nan]
        explanation: <string>
