"""Finds the hosts that a setting names."""

import re
from collections.abc import Callable, Iterator, Sequence

Setting = tuple[str, str]  # a name, which may be empty, and a value

_HOST = r"[a-z][a-z0-9-]*(?:\.[a-z0-9-]+)*"
_URL = re.compile(r"(?i)\b([a-z][a-z0-9+]*):///?(?:[^\s?\"']*@)?([^\s/?\"'@;]+)")
_AUTHORITY = re.compile(rf"({_HOST})\.?(?::(?:\d+|\$\S+))?")
_WITH_PORT = re.compile(rf"(?<![\w./:$-])({_HOST})\.?(:| +)(\d{{2,5}}|\$[({{]?\w+[)}}]?)(?![\w@-]|\.\d)")
_IN_CLUSTER = re.compile(rf"(?<![\w.-]){_HOST}\.svc\b(?:\.cluster\.local)?")
_ASSIGNED = re.compile(r"""(?<![\w.-])(?=([\w.-]++)["']?(?: *[:=] *| +)["']?([^\s"';]+))""")
_NAMES_A_HOST = re.compile(r"(?i)host(?:name)?s?$|addr(?:ess)?(?:es)?$|servers?$|brokers?$|endpoints?$|^-?h$|ur[il]s?$")
_MAY_NAME_ONE = re.compile(
    r"(?i)host|addr|server|broker|endpoint|ur[il]|upstream|backend|target|nodes|seeds|connect|proxy_pass|nslookup"
    r"|(?:service|svc)$|(?<=[a-z]_)service_?name$"
)
_NOT_CALLED = re.compile(
    r"(?i)listen|bind|advertis|no_?proxy|origin|cors|redirect|callback|allowed|public|external_?url|image|audience"
    r"|otel[_.]service|dd_service|resource_attr|^(?:app|spring\.application)[_.]name|docs?_|licen[sc]e|homepage"
)
_SECRET = re.compile(r"(?i)pass(?:word|wd|phrase)?$|secret|token|key$|pwd|credential|auth$")
# A password may hold any punctuation, and no piece of one may pass for a host.
_CREDENTIALS = re.compile(
    r"(?i)(?<=://)[^\s/:@]*:(?!\d+/)(?:(?!://)\S){0,500}@|(?:pass(?:word|wd)?|pwd|secret|token) ?=[^;\s]*"
)
_NO_HOST = re.compile(r"localhost|host\.docker\..*|kubernetes\b.*|(?:.*\.)?(?:example\.(?:com|org)|w3\.org)")
_TOP_LEVEL = ("com", "org", "net", "io", "co", "cloud", "ai", "internal", "uk", "de", "eu", "gov")
_LONGEST = 20_000  # characters of a line


def hosts_in(setting: Setting, is_service: Callable[[str], bool]) -> Iterator[str]:
    """A Service by its bare name, and anything outside the cluster by its whole one."""
    name, value = setting
    if "\n" not in value.strip():
        yield from _in_value(name, value[:_LONGEST].strip(), is_service)
        return
    # A whole file or script also links to much that is never called, so only the cluster's own names count.
    lines = (line[:_LONGEST] for line in value.split("\n") if not line.lstrip().startswith(("#", "//", ";")))
    for line in lines:
        key = found[1] if (found := _ASSIGNED.search(line)) else ""
        yield from (host for host in _in_value(key, line, is_service, is_strict=True) if "." not in host)


def as_settings(words: Sequence[str]) -> Iterator[Setting]:
    """From a command line: `--db=x`, `--db x`, or a script."""
    for before, word in zip(["", *words], words, strict=False):
        flag, equals, value = word.partition("=")
        if " " in word.strip():
            yield "", word.replace("; ", "\n").replace(" && ", "\n") + "\n."
        else:
            yield (flag, value) if equals and "://" not in flag else (before if before.startswith("-") else "", word)


def _in_value(name: str, value: str, is_service: Callable[[str], bool], *, is_strict: bool = False) -> Iterator[str]:
    if _NOT_CALLED.search(name):
        return
    value = _CREDENTIALS.sub("", value)
    is_telling = bool(_NAMES_A_HOST.search(name)) and not is_strict
    urls = [
        each for scheme, hosts in _URL.findall(value) if scheme not in ("file", "unix") for each in hosts.split(",")
    ]
    found = [(whole[1], not is_strict) for each in urls if (whole := _AUTHORITY.fullmatch(each.lower().rstrip("])")))]
    if _SECRET.search(name):
        found = [(host, False) for host, _ in found]
    else:
        rest = _URL.sub(" ", value)
        found += [(host, False) for host in _IN_CLUSTER.findall(rest)]
        found += [
            (host, is_telling and gap == ":") for host, gap, _ in _WITH_PORT.findall(rest) if gap == ":" or is_strict
        ]
        pairs = [(name, rest), *_ASSIGNED.findall(rest)]
        for key, text in (pair for pair in pairs if _MAY_NAME_ONE.search(pair[0]) or _NAMES_A_HOST.search(pair[0])):
            is_sure = key == name and is_telling and bool(re.search(r"(?i)host(?:name)?$|addr(?:ess)?$", key))
            found += [(part, is_sure) for part in map(str.strip, text.split(",")) if re.fullmatch(_HOST, part)]
    yield from filter(None, (_resolved(host, is_service, may_be_unknown=is_sure) for host, is_sure in found))


def _resolved(host: str, is_service: Callable[[str], bool], *, may_be_unknown: bool) -> str | None:
    labels = host.split(".")
    if "svc" in labels[1:] and labels[0] != "kubernetes":  # [pod.]service.namespace.svc
        return labels[max(labels.index("svc", 1) - 2, 0)]
    is_outside = len(labels) > 1 and labels[-1] in _TOP_LEVEL
    if not is_outside and (known := next(filter(is_service, labels[:2]), None)):
        return known
    if not may_be_unknown or _NO_HOST.fullmatch(host) or host in ("true", "false", "none", "null"):
        return None
    return host if is_outside or len(labels) > 2 else labels[0]
