"""Tells a secret from the things that stand where one could: placeholders, names, code and ordinary numbers."""

import re

_PLACEHOLDER = re.compile(
    r"""^(?: \$[({] | \$(?-i:[A-Z_][A-Z0-9_]*)(?:$|\W) | \$[a-z_.:]+$ | \$\d$
         | %[(s{] | %\w+%$ | \#\{ | \{\{ | \(\( | <[\w%] )
      | ^(?: \{[\w.]*\} | \[[\w .-]*\] | __\w+__ | [\W_]* | x+ )$
      | ^(?: your | insert | replace | enter | example | dummy | sample | placeholder ) (?:[-_ ]?[a-z]){0,40}$
      | \[REDACTED | xxxx | \*\*\* | \.\.\. | … | •••""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# What a form, a schema or a sentence says about a password, in the place of one.
_DESCRIPTION = re.compile(
    r"true|false|yes|no|on|off|none|null|nil|undefined|empty|blank|unset|n/a|tbd|todo|required|optional|hidden|masked"
    r"|redacted|unknown|unchanged|changed|expired|reset|rotated|invalid|incorrect|missing|enabled|disabled|str|string"
    r"|text|bytes|value|pass|passwd|password|pwd|pw|token|key|bearer|basic|include|omit|same-origin",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"""(?:~|\.{0,2})(?:/[a-z_.][a-z\d_.-]*+)++/?        # a path
      | (?:[a-z]{2,12}://|arn:|vault:).*                 # where it is kept
      | [A-Za-z_][a-z_.]*+(?:[A-Z][a-z]++)*+[(\[](?:[A-Za-z_][\w.]*+)?[)\]]?   # a call or a look-up
      | (?:self|this|os|env|var|args|config|settings|process|secrets|request)\.[\w.]+
      | (?i:[a-z_.]*[_.](?:password|token|key))      # a variable
    """,
    re.VERBOSE,
)
_WORD = r"(?:[a-z]++\d{0,2}|\d{1,4}|20\d{6}|k8s)"
_NAME = re.compile(rf"{_WORD}(?:[-_./:]{_WORD})+|[A-Z]++\d?(?:_[A-Z]++\d?)+|[A-Za-z][a-z]++(?:[A-Z][a-z]{{2,}}+)*\d?")
# An algorithm, a measure, a version or a ticket.
_TECHNICAL = re.compile(
    r"(?:sha|aes|md|rsa|utf|base|argon|pbkdf|oauth|x)-?\d+[a-z-]*|\d+-[a-z-]+|v?\d+(?:\.\d+)+|(?-i:[A-Z]{2,8}-\d+)",
    re.I,
)

# Each issuer's leading digits, and the lengths that it issues.
_ISSUERS = (
    (r"4", (16, 19)),  # Visa; its 13-digit numbers are long gone
    (r"5[1-5]|222[1-9]|22[3-9]|2[3-6]|27[01]|2720", (16,)),  # Mastercard
    (r"3[47]", (15,)),  # American Express
    (r"6011|64[4-9]|65|62", (16,)),  # Discover, UnionPay
    (r"352[89]|35[3-8]", (16,)),  # JCB
    (r"30[0-5]|3[68]", (14,)),  # Diners Club
)


def is_filled_in(value: str) -> bool:
    return not _PLACEHOLDER.search(value)


def is_literal(value: str) -> bool:
    """Enough where the context leaves no doubt, as after `password=`."""
    return is_filled_in(value) and not _DESCRIPTION.fullmatch(value) and not _REFERENCE.fullmatch(value)


def looks_like_password(value: str) -> bool:
    """For prose, where a plain word is far more often the rest of the sentence."""
    is_mixed = re.search(r"[^\W\d_]", value) and re.search(r"\d|[!@#$%^&*+]\w", value)
    return (
        len(value) >= 6 and bool(is_mixed or value.isdigit()) and is_literal(value) and not _TECHNICAL.fullmatch(value)
    )


def looks_generated(value: str) -> bool:
    """For "token" and "secret", which are as often followed by the name of one."""
    if len(value) < 8 or " " in value or _NAME.fullmatch(value):
        return False
    is_long_and_mixed = len(value) >= 20 and value.isalpha() and value not in (value.lower(), value.upper())
    return (is_long_and_mixed and is_literal(value)) or (looks_like_password(value) and not value.isdigit())


def looks_random(value: str) -> bool:
    """For "key", which also stands before cache keys, sort keys and paths."""
    return len(value) >= 16 and looks_generated(value) and re.fullmatch(r"[\w+/=.-]+", value) is not None


def is_card_number(value: str) -> bool:
    digits = re.sub(r"\D", "", value)
    if not any(len(digits) in lengths and re.match(prefix, digits) for prefix, lengths in _ISSUERS):
        return False
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


def is_phone_number(value: str) -> bool:
    return 8 <= sum(map(str.isdigit, value)) <= 15  # E.164 allows no more
