"""The ledger in PostgreSQL. Importing `database` needs the `postgres` extra."""
