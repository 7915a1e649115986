"""All Kùzu and LanceDB. Both are indexes that follow the ledger and can be thrown away."""
