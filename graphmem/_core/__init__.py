"""Pure logic: no store, model or network."""
