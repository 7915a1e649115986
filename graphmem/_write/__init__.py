"""Storing text: admit, analyse, link, fold, commit."""
