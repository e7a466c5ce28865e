# For a scrape job named "sensewire".
groups:
  - name: sensewire
    rules:
      - alert: SensewireDown
        expr: up{job="sensewire"} == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The engine does not answer."}
      - alert: SensewireNotReady
        expr: sensewire_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The engine cannot take documents or learn. `sensewire status` says why."}
      - alert: SensewireTrouble
        expr: sensewire_trouble{part!~"journal|learner"} > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Trouble with {{ $labels.part }}. `sensewire status` says what."}
      - alert: SensewireDamage
        expr: >-
          increase(sensewire_journal_lost_bytes_total[1h]) > 0
          or sensewire_checkpoints_damaged_total > 0
        labels: {severity: critical}
        annotations: {summary: "Stored data was found damaged. Run `sensewire check`."}
      - alert: SensewireNoNews
        expr: increase(sensewire_documents_total[6h]) == 0 and sensewire_uptime_seconds > 6 * 3600
        labels: {severity: warning}
        annotations: {summary: "Nothing was learned for six hours. Check the feeds, producers and broker."}
      - alert: SensewireBehind
        expr: min_over_time(sensewire_pending_bytes[30m]) > 1e6
        labels: {severity: warning}
        annotations: {summary: "Text has come faster than it is learned for half an hour."}
      - alert: SensewireRejectingInput
        expr: >-
          increase(sensewire_rejected_total[1h]) > 10
          and increase(sensewire_rejected_total[1h]) > 0.05 * increase(sensewire_documents_total[1h])
        labels: {severity: warning}
        annotations: {summary: "Over one document in twenty is refused."}
      - alert: SensewireFeedsFailing
        expr: >-
          sum without (state) (sensewire_feeds{state="failing"})
          > 0.25 * sum without (state) (sensewire_feeds)
        for: 2h
        labels: {severity: warning}
        annotations: {summary: "Over a quarter of the feeds fail. `sensewire feeds` lists them."}
      - alert: SensewireOverMemoryBudget
        expr: sensewire_resident_bytes > 1.25 * sensewire_memory_budget_bytes
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The process is well over --memory."}
