"""Turns a question into a typed path query, from the schema of a namespace. It reads no store.

text -> words, names and dates (words) -> the steps on offer (choices) -> scores (scoring) -> a query (deciding)
"""
