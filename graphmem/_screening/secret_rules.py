"""What a secret looks like. The vendors' rules follow the formats that they document.

To stay linear, an open-ended repeat either ends its pattern, or cannot run over a place where the pattern could begin.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from graphmem._screening.secret_values import (
    is_card_number,
    is_filled_in,
    is_literal,
    is_phone_number,
    looks_generated,
    looks_like_password,
    looks_random,
)


class Rule(NamedTuple):
    kind: str
    cues: str  # lower case, parted by spaces: a text that holds none of them is not searched
    pattern: str  # the secret is the last group that matched, or else the whole match
    accepts: Callable[[str], bool] = is_filled_in


# A word begins here, perhaps after an escape such as \n or %3D in a log line.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-F]))"
_ALNUM = "[A-Za-z0-9]"
_BASE64 = "[A-Za-z0-9+/=]"


def _vendor(kind: str, cues: str, pattern: str) -> Rule:
    return Rule(kind, cues, f"{_START}(?:{pattern})", _is_issued)


def _is_issued(token: str) -> bool:
    """Neither blanked out, nor a slug that happens to begin like a key."""
    return not re.search(r"[xX]{8}", token) and not re.fullmatch(r"[a-z]++(?:[-_](?:[a-z]{1,15}|\d{1,4})){3,}", token)


_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_BEGIN, _END = rf"-{{4,5}} ?BEGIN {_KEY_LABEL}", rf"-{{4,5}} ?END {_KEY_LABEL}"
_KEY_GAP = r"""(?:[\s>#"',]|\\{1,2}[nr]){0,80}"""  # a key may be indented, quoted, or inside a JSON string
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment|Charset): [^\n\\]{0,100}"
_KEY_LAST_LINE = rf"(?:(?:\r?\n|\\n)[ \t]*+{_BASE64}{{1,15}}(?=[\r\n\"]|\.\.\.|\Z))?"


def _holds_key(block: str) -> bool:
    """Prose that names the BEGIN and END lines holds none."""
    body = re.sub(f"{_BEGIN}|{_END}", "", block).strip()
    return bool(re.search(rf"(?![xX]{{8}}){_BASE64}{{20}}", body) or (body.isalnum() and is_filled_in(body)))


_PRIVATE_KEYS = (
    Rule("private_key", "private", rf"{_BEGIN}[^-]*+(?:-(?!---)[^-]*+){{0,40}}{_END}", _holds_key),
    # Cut off before its END line, or after its BEGIN line.
    Rule(
        "private_key",
        "private",
        rf"{_BEGIN}(?:{_KEY_GAP}{_KEY_HEADER}){{0,4}}(?:{_KEY_GAP}{_BASE64}{{16,}}+)+{_KEY_LAST_LINE}",
        _holds_key,
    ),
    Rule(
        "private_key",
        "-end",
        rf"(?m)^[ \t]*+{_BASE64}{{40,}}+\r?\n(?:[ \t]*+{_BASE64}++\r?\n)*(?:[ \t]*+{_END})?",
        lambda block: block.endswith("-"),
    ),
    _vendor("private_key", "age-secret-key-", r"AGE-SECRET-KEY-1[A-Z0-9]{58,}"),
    _vendor("private_key", "ls0tls1crudjti", rf"LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI){_BASE64}+"),
)

_VENDORS = (
    _vendor("graphmem_token", "gmem_", r"gmem_[\w-]{43,}"),
    _vendor("github_token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", rf"gh[pousr]_{_ALNUM}{{36,}}|github_pat_\w{{40,}}"),
    _vendor(
        "gitlab_token", "glpat- gldt- glrt- glptt- glcbt-", r"gl(?:pat|dt|rt|ptt|cbt)-[\w-]{20,}(?:\.\w\w\.\w{9})?"
    ),
    _vendor("aws_key", "akia asia abia acca", rf"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{{16}}(?!{_ALNUM})"),
    Rule("aws_key", "secret", rf"(?i)secret[_ -]?access[_ -]?key[\"' :=]{{1,6}}({_BASE64}{{40,}})", _is_issued),
    _vendor("google_key", "aiza ya29. gocspx-", r"AIza[\w-]{35,}|ya29\.[\w.-]{30,}[\w-]|GOCSPX-[\w-]{28,}"),
    Rule("azure_key", "accountkey= sharedaccesskey=", rf"(?:Account|SharedAccess)Key=({_BASE64}{{40,}})", _is_issued),
    _vendor("azure_key", "q~", r"[\w~.]{3}\dQ~[\w~.-]{31,34}"),
    _vendor("anthropic_key", "sk-ant-", r"sk-ant-[\w-]{20,}"),
    _vendor("openrouter_key", "sk-or-", r"sk-or-v1-[0-9a-f]{64,}"),
    _vendor("openai_key", "sk-", rf"sk-(?:proj|svcacct|admin)-[\w-]{{20,}}|sk-{_ALNUM}{{32,}}"),
    _vendor("huggingface_token", "hf_", rf"hf_{_ALNUM}{{34,}}"),
    _vendor("groq_key", "gsk_", rf"gsk_{_ALNUM}{{48,}}"),
    _vendor("xai_key", "xai-", rf"xai-{_ALNUM}{{60,}}"),
    _vendor("langsmith_key", "lsv2_", r"lsv2_(?:pt|sk)_\w{32,}"),
    _vendor("slack_token", "xox xapp-", r"(?:xox[abcdeprs]|xapp)-\d[\w-]{10,}"),
    _vendor("stripe_key", "k_live_ k_test_ whsec_", rf"[sr]k_(?:live|test)_{_ALNUM}{{16,}}|whsec_{_BASE64}{{24,}}"),
    _vendor("square_token", "sq0", r"sq0(?:atp|csp)-[\w-]{22,}"),
    _vendor("shopify_token", "shp", r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}"),
    _vendor("sendgrid_key", "sg.", r"SG\.[\w-]{22}\.[\w-]{43,}"),
    _vendor("twilio_key", "sk", rf"SK[0-9a-f]{{32}}(?!{_ALNUM})"),
    _vendor("mailchimp_key", "-us", rf"[0-9a-f]{{32}}-us\d\d?(?!{_ALNUM})"),
    _vendor("telegram_token", ":aa", r"(?:bot)?(\d{8,10}:AA[\w-]{33,})"),
    _vendor("npm_token", "npm_", rf"npm_{_ALNUM}{{36,}}"),
    _vendor("pypi_token", "pypi-age", r"pypi-AgE[\w-]{50,}"),
    _vendor("rubygems_token", "rubygems_", r"rubygems_[0-9a-f]{48,}"),
    _vendor("docker_token", "dckr_", r"dckr_[po]at_[\w-]{27,}"),
    _vendor("vault_token", "hvs. hvb. hvr.", r"hv[sbr]\.[\w-]{24,}"),
    _vendor("terraform_token", ".atlasv1.", rf"{_ALNUM}{{14}}\.atlasv1\.[\w=-]{{60,}}"),
    _vendor("digitalocean_token", "_v1_", r"do[por]_v1_[0-9a-f]{64,}"),
    _vendor("databricks_token", "dapi", r"dapi[0-9a-f]{32,}"),
    _vendor("grafana_token", "glsa_ glc_", rf"glsa_\w{{32,}}|glc_{_BASE64}{{32,}}"),
    _vendor("sentry_token", "sntry", r"sntry[su]_[\w+/=]{40,}"),
    _vendor("newrelic_key", "nrak-", r"NRAK-[A-Z0-9]{27,}"),
    _vendor("atlassian_token", "atatt3", r"ATATT3[\w=-]{40,}"),
    _vendor("linear_key", "lin_api_", rf"lin_api_{_ALNUM}{{40,}}"),
    _vendor("notion_token", "ntn_", rf"ntn_{_ALNUM}{{40,}}"),
    _vendor("tailscale_key", "tskey-", r"tskey-[a-z]{3,10}-[\w-]{20,}"),
    Rule("jwt", "eyj", r"(?:(?<![\w-])|(?<=\\n)|(?<=%20))eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+(?:\.[\w-]{16,}+){0,2}"),
)

_HOOKS = (
    r"hooks\.slack\.com/(?:services|workflows|triggers)",
    r"discord(?:app)?\.com/api/webhooks",
    r"webhook\.office\.com/webhookb2",
    r"outlook\.office\.com/webhook",
    r"hooks\.zapier\.com/hooks/catch",
)
_URLS = (
    Rule("webhook_url", "hook", rf"(?:{'|'.join(_HOOKS)})/([\w/@-]{{12,}})", _is_issued),
    # A password may hold an unescaped @, so the last one before the host ends it.
    Rule(
        "url_password", "://", r"""://[^\s:/?#"\[]{0,200}:(?!\d+[?#,])([^\s/"]{1,2000})@(?=[\w\[$<{/])""", is_filled_in
    ),
    Rule(
        "url_password",
        "://",
        r"""://[\w.%+-]{1,200}:(?!\d+[/?#,]|/)([^\s"@]{1,200})@(?=[\w.-]++(?:[:/\s"'`]|$))""",
        is_filled_in,
    ),
    Rule("url_password", "://", r"://([\w.~%+-]{16,200}):?(?:x-oauth-basic)?@(?=\w)", looks_generated),
    Rule("url_password", "@tcp(", r"\w:([^\s:/]{1,200})@tcp\(", is_filled_in),
    Rule("url_signature", "sig= signature=", r"(?i)[?&;](?:sig|(?:x-amz-|x-goog-)?signature)=([\w%+/=-]{20,})"),
)

# How the name of a field ends when it holds a secret: so not token_count or secret_name.
_PASSWORD = (
    r"(?:pass(?:word|wd|phrase)|(?:db|smtp|user|admin)[_.-]?pass|"
    r"(?-i:_PASS(?!\W{1,3}(?:\d{1,5}|[Tt]rue|[Ff]alse)\b))|(?<![a-z])pwd)"
)
# In lower case and one word, signingkey is Git's setting for the id of a public key.
_KEY = r"(?:api|access|secret|private|signing(?!(?-i:key))|encryption|master|license|auth|client)[_ -]?key(?:[_-]base)?"
_CURSORS = "".join(rf"(?<!{word})(?<!{word}[_-])" for word in ("page", "next", "continuation", "sync", "idempotency"))
_TOKEN = rf"(?:{_CURSORS}token|secret|credentials?)"
_PASSWORD_CUES, _TOKEN_CUES = "pass pwd", "key token secret credential"

_NAME_END = r"""(?:\\?["']\]?|\*\*|`)?"""
_ASSIGN = rf"{_NAME_END}[ \t]{{0,20}}(?:=>|:=|=|:(?:\*\*(?= ))?)[ \t]{{0,20}}"
# A quote before a space or a comma closes an earlier string, as in `"password=" + value`.
_QUOTED = r"""(?:"(?![ ,])((?:[^"\\\n]|\\.){1,4000})"|'(?![ ,])([^'\n]{1,4000}+)'|\\"([^"\\\n]{1,4000}+)\\")"""
# It leaves the sentence its full stop, and a query string its next parameter.
_BARE = r"""(?![=:])((?:[^\s"'`;,&\\]|[&,](?=\w)(?![\w.-]{1,40}=))*[^\s"'`;,&\\.:)\]}])"""
_VALUE = rf"""(?:{_QUOTED}|[`"']?{_BARE})"""
_THEN_VALUE = r"""["']?,?\s{1,60}["']?(?:parameter)?value["']?[ \t]?[:=][ \t]?"""
_IS = r"(?: (?:for|of|to|on)(?: [\w.'@-]{1,40}){1,4}?)? (?:is|was|(?:set|changed|reset) to)(?: now| still)?:? "

_ASSIGNMENTS = (
    Rule(
        "authorization",
        "authorization",
        rf"(?i)authorization{_ASSIGN}[\"']?(?:bearer|basic|token|bot|apikey|negotiate) ([\w.~+/=-]{{7,}}[\w=])",
        lambda value: is_literal(value) and (looks_generated(value) or not (value.islower() or value.isupper())),
    ),
    Rule("authorization", "bearer", r"(?i)\bbearer ([\w.~+/=-]{15,}[\w=])", looks_generated),
    Rule("authorization", '"auth"', rf'"auth": ?"({_BASE64}{{12,}})"', looks_generated),
    Rule("password", _PASSWORD_CUES, rf"(?i){_PASSWORD}(?:={_VALUE}|(?:{_ASSIGN}|{_IS}){_QUOTED})", is_literal),
    Rule("password", _PASSWORD_CUES, rf"(?i){_PASSWORD}(?:{_ASSIGN}|{_IS}){_VALUE}", looks_like_password),
    Rule("password", "pass", rf"(?i)(?:--pass|\b{_PASSWORD}) {_VALUE}", looks_like_password),
    # A whole line of YAML, where even a plain word is the password.
    Rule("password", "pass", rf"(?m)^[ \t-]*+[\w.-]{{0,60}}(?:password|PASSWORD): {_BARE}[ \r]*+$", is_literal),
    Rule("password", "</pass", r"<password>([^<\s]{1,200})</password>", is_literal),
    Rule(
        "password",
        "identified",
        rf"(?i)(?:(?:create|alter) (?:user|role)|grant) [^;]{{0,200}}?identified (?:with \w{{1,40}} )?by {_QUOTED}",
        is_literal,
    ),
    Rule("password", "identified", rf"IDENTIFIED (?:WITH \w{{1,40}} )?BY {_QUOTED}", is_literal),
    Rule("password", "login sshpass", rf"(?:\blogin|sshpass) (?:[^\n|;]{{0,200}}? )?-p ?{_VALUE}", looks_like_password),
    Rule(
        "password",
        "redis-cli mongo",
        rf"(?:redis-cli [^\n|;]{{0,200}}?(?<= )-a|mongo\w{{0,8}} [^\n|;]{{0,200}}?(?<= )-p) {_VALUE}",
        looks_like_password,
    ),
    # A name and its value as two fields, as Kubernetes, ECS and XML have them; or as a row of a table.
    Rule("password", _PASSWORD_CUES, rf"(?i){_PASSWORD}{_THEN_VALUE}{_VALUE}", is_literal),
    Rule("secret", _TOKEN_CUES, rf"(?i)(?:{_KEY}|_key|{_TOKEN}){_THEN_VALUE}{_VALUE}", looks_generated),
    Rule("password", _PASSWORD_CUES, rf"(?i){_PASSWORD}[`* ]{{0,20}}(?:\||\t)[ `]{{0,20}}{_BARE}", looks_like_password),
    Rule("secret", _TOKEN_CUES, rf"(?i)(?:{_KEY}|{_TOKEN})[`* ]{{0,20}}(?:\||\t)[ `]{{0,20}}{_BARE}", looks_generated),
    # A variable in capitals, as in a Dockerfile, where a space will do for an equals sign.
    Rule("password", _PASSWORD_CUES, rf"[A-Z\d]_(?:PASSWORD|PASSWD|PASS|PWD) {_VALUE}", looks_like_password),
    Rule("secret", _TOKEN_CUES, rf"[A-Z\d]_(?:KEY|TOKEN|SECRET)(?:{_ASSIGN}| ){_VALUE}", looks_random),
    Rule("password", "curl", rf"""curl [^\n]{{0,200}}?(?<= )(?:-u|--user) ?["']?[\w.@-]{{1,80}}:{_BARE}""", is_literal),
    Rule("password", "mysql", rf"mysql\w{{0,8}} [^\n|;]{{0,200}}?(?<= )-p(?![\d.]+:\d){_VALUE}", is_literal),
    Rule("secret", "key", rf"(?i)api[_-]?key(?:={_VALUE}|{_ASSIGN}{_QUOTED})", is_literal),
    Rule("secret", _TOKEN_CUES, rf"(?i)(?:{_KEY}|{_TOKEN})(?:{_ASSIGN}|{_IS}){_VALUE}", looks_generated),
    Rule("secret", "--", rf"(?i)--(?:[a-z]{{1,12}}-){{0,3}}(?:{_KEY}|{_TOKEN}) {_VALUE}", looks_generated),
)

# Not a piece of a longer id, path or decimal, and not labelled as an id.
_ALONE = r"(?<![\w./#-])(?<![iI][dD][=: ])(?<![iI][dD]: )(?<![iI][dD]\": )"
_CARD_ENDS = r"(?![\w/]|[.-]\w)"
_CARDS = tuple(
    Rule("card_number", "2 3 4 5 6", rf"(?=[2-6]\d{{3}}){_ALONE}{digits}{_CARD_ENDS}", is_card_number)
    for digits in (
        r"(?:\d{14,16}|(?<!\d{4} )\d{4}[ -](?:\d{4}[ -]\d{4}[ -]\d{4}(?! \d{4} \d{4})|\d{6}[ -]\d{4,5}))",
        r"\d{4}(?:[ -]\d{4}){3}[ -]\d{3}",  # unspaced, 19 digits are far more often a 64-bit id
    )
)

# Where two rules overlap, the earlier one names the kind.
SECRETS = (*_PRIVATE_KEYS, *_VENDORS, *_URLS, *_ASSIGNMENTS, *_CARDS)
EMAIL = Rule(
    "email",
    "@",
    # Neither git@host:path, nor the user in a URL, nor logo@2x.png.
    r"(?u)(?<![\w.%+-])(?<!://)(?!git@)[\w.%+-]{1,64}+@(?!\dx\.)(?:[\w-]{1,63}+\.){1,8}[^\W\d_]{2,24}(?![\w-])",
)
PHONE = Rule(
    "phone",
    "+ - . 0 )",
    r"(?<![\w.+/:-])(?:\+[1-9](?:[ .()-]{0,2}\d){7,14}|(?:1[ -])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[.-]\d{4}"
    r"|\(\d{3}\) \d{3} \d{4}|0[1-9]\d{1,3} \d{3,4} ?\d{3,4})(?!\w|[.:-]\d)",
    is_phone_number,
)

# For JSON: the kind of a string, by how its key ends.
FIELDS = (
    Rule("password", "", rf"(?i){_PASSWORD}s?$"),
    Rule("authorization", "", r"(?i)(?:authorization|^cookie|^set-cookie)$", lambda v: is_literal(v.split(" ", 1)[-1])),
    Rule("secret", "", rf"(?i)(?:{_KEY}s?|(?:access|refresh|auth|api|session|id)[_-]?token|client.?secret)$"),
    Rule("secret", "", rf"(?i){_TOKEN}$", looks_generated),
)

# For a table: the kind of the cells under a header, by how it ends.
COLUMNS = (
    Rule("password", "", rf"(?i){_PASSWORD}s?$", is_literal),
    Rule("secret", "", rf"(?i)(?:{_KEY}|{_TOKEN})s?$", looks_generated),
)
