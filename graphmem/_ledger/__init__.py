"""The record of all that is stored, and all SQL. Both indexes can be rebuilt from it without a model."""
