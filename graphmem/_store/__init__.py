"""An open store. Each namespace keeps its ledger, indexes and caches in step."""
