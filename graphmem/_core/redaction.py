"""Finds secrets in text, and puts a marker in their place."""

import re
from typing import Any

_RULES = {
    "private_key": r"-----BEGIN [A-Z ]*PRIVATE KEY-----[A-Za-z0-9+/=\s]*(?:-----END [A-Z ]*PRIVATE KEY-----)?",
    "github_token": r"\b(?:gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{40,})",
    "aws_key": r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "graphmem_token": r"\bgmem_[\w-]{43}",
    "url_password": r"(?<=://)[^\s:/@]{0,100}:(?!\[REDACTED)(?P<secret>[^\s/@]{1,200})@",
}
_EMAIL = {"email": r"\b[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"}
_PHONE = {"phone": r"\+\d[\d ()-]{7,16}\d"}


def redact(text: str, *, emails: bool = False, phones: bool = False) -> tuple[str, list[str]]:
    removed: list[str] = []
    for kind, rule in (_RULES | (_EMAIL if emails else {}) | (_PHONE if phones else {})).items():
        for match in reversed(list(re.finditer(rule, text))):
            start, end = match.span("secret" if match.lastgroup else 0)
            text = f"{text[:start]}[REDACTED:{kind}]{text[end:]}"
            removed.append(kind)
    return text, removed


def redact_json(value: Any, *, emails: bool = False, phones: bool = False) -> tuple[Any, list[str]]:
    if isinstance(value, str):
        return redact(value, emails=emails, phones=phones)
    if isinstance(value, dict):
        values, removed = redact_json(list(value.values()), emails=emails, phones=phones)
        return dict(zip(value, values, strict=True)), removed
    if isinstance(value, list):
        results = [redact_json(item, emails=emails, phones=phones) for item in value]
        return [item for item, _ in results], [kind for _, kinds in results for kind in kinds]
    return value, []
