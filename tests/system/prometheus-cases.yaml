# One engine in every kind of trouble and one in none: all nine rules fire for the first alone.
rule_files: [../../deploy/prometheus-rules.yaml]
evaluation_interval: 5m
tests:
  - interval: 5m
    input_series:
      - {series: 'up{job="sensewire",instance="ill"}', values: 0+0x90}
      - {series: 'up{job="sensewire",instance="well"}', values: 1+0x90}
      - {series: 'sensewire_ready{instance="ill"}', values: 0+0x90}
      - {series: 'sensewire_ready{instance="well"}', values: 1+0x90}
      - {series: 'sensewire_journal_lost_bytes_total{instance="ill"}', values: 0+1x90}
      - {series: 'sensewire_journal_lost_bytes_total{instance="well"}', values: 7+0x90}
      - {series: 'sensewire_documents_total{instance="ill"}', values: 5+0x90}
      - {series: 'sensewire_documents_total{instance="well"}', values: 0+900x90}
      - {series: 'sensewire_uptime_seconds{instance="ill"}', values: 0+300x90}
      - {series: 'sensewire_uptime_seconds{instance="well"}', values: 0+300x90}
      - {series: 'sensewire_pending_bytes{instance="ill"}', values: 9000000+0x90}
      - {series: 'sensewire_pending_bytes{instance="well"}', values: 500+0x90}
      - {series: 'sensewire_rejected_total{instance="ill"}', values: 0+5x90}
      - {series: 'sensewire_rejected_total{instance="well"}', values: 0+5x90}
      - {series: 'sensewire_feeds{state="failing",instance="ill"}', values: 5+0x90}
      - {series: 'sensewire_feeds{state="failing",instance="well"}', values: 1+0x90}
      - {series: 'sensewire_feeds{state="ok",instance="ill"}', values: 5+0x90}
      - {series: 'sensewire_feeds{state="ok",instance="well"}', values: 9+0x90}
      - {series: 'sensewire_resident_bytes{instance="ill"}', values: 130+0x90}
      - {series: 'sensewire_resident_bytes{instance="well"}', values: 110+0x90}
      - {series: 'sensewire_memory_budget_bytes{instance="ill"}', values: 100+0x90}
      - {series: 'sensewire_memory_budget_bytes{instance="well"}', values: 100+0x90}
      - {series: 'sensewire_trouble{part="webhook",instance="ill"}', values: 1+0x90}
      - {series: 'sensewire_trouble{part="webhook",instance="well"}', values: 0+0x90}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 7h
        exp_samples: [{labels: '{instance="ill"}', value: 9}]
