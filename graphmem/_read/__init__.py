"""Answering a question: understand, plan, run, rank."""
