groups:
  - name: caravan
    rules:
      - alert: CaravanServiceDown
        expr: up{job=~"caravan.*"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: CaravanNoRelay
        expr: max(caravan_relay_leading) < 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No job-api holds the lock in PostgreSQL, so nothing is placed or reported."

      - alert: CaravanKafkaAway
        expr: max(caravan_relay_backlog) > 0 and min(caravan_kafka_silence_seconds{topic="cluster-events"}) > 10
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "Commits wait in the outbox and do not reach Kafka. Nothing is lost meanwhile."

      - alert: CaravanNoScheduler
        expr: max(caravan_scheduler_active) < 1 or absent(caravan_scheduler_active)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No scheduler holds the lease."

      - alert: CaravanPlansStalled
        expr: max(caravan_scheduler_plan_wait_seconds) > 15
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "job-api decides none of the scheduler's plans, so nothing is placed. Its log says why."

      - alert: CaravanConsumerLag
        expr: caravan_kafka_lag_seconds > 10 and caravan_kafka_silence_seconds < 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} reads {{ $labels.topic }} {{ $value | humanizeDuration }} late, or its clock is wrong."

      - alert: CaravanNodeDown
        expr: max(caravan_nodes{status=~"down|disconnected"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Nodes are silent. `caravan node` lists them."

      - alert: CaravanWorkBlocked
        expr: max(caravan_evaluations{status="blocked"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Allocations wait for room. `caravan why JOB` says for what."

      - alert: CaravanConsulBehind
        expr: max(caravan_consul_unconfirmed) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "Consul is not known to hold what runs."

      - alert: CaravanConsulRefuses
        expr: max(caravan_consul_refused) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Consul refuses services. Their allocations show the reason."

      - alert: CaravanConsulDrift
        expr: sum(increase(caravan_consul_repairs_total[15m])) > 10
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Something else keeps changing the entries that Caravan owns."

      - alert: CaravanWritesFail
        expr: sum(rate(caravan_http_writes_seconds_count{status=~"5..|429"}[5m])) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "job-api refuses writes: it is overloaded, or PostgreSQL is away."
