groups:
  - name: tramline
    rules:
      - alert: ChargesTimingOut
        expr: rate(charge_timeouts_total[5m]) > 1
        labels:
          service: payment-service
        annotations:
          summary: Card charges are timing out.
          runbook_url: runbooks/payments-db-connections.md
      - alert: ZoneLookupsMissing
        expr: zone_cache_hit_ratio < 0.8
        labels:
          service: geo-cache
        annotations:
          summary: Too many zone lookups miss the cache.
          runbook_url: runbooks/geo-cache-cold.md
