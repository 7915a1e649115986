"""Validates, authorises and audits each call, and has a handler for it. Every transport comes through here."""
