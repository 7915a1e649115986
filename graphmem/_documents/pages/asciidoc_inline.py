"""AsciiDoc's links, macros and attribute references, as the text that they show."""

import re

from graphmem._documents.parsed import UnreadableFileError

_REFERENCE = re.compile(r"(?<![\\$])\{(\w[\w-]*+)\}")
_BUILT_IN = {
    "nbsp": " ",
    "sp": " ",
    "empty": "",
    "zwsp": "",
    "plus": "+",
    "vbar": "|",
    "amp": "&",
    "lt": "<",
    "gt": ">",
}
_MARKUP = re.compile(
    r"`\+(?P<literal>[^`]++)(?<=\+)`|`[^`]++`"
    r"|(?:\b(?P<macro>link|xref|mailto|image|video|audio|kbd|btn|menu|pass|icon|anchor)::?|(?=\bhttps?://)"
    r"|(?P<note>footnote):)(?P<target>[^\s\[\]]{0,500}+)\[(?P<label>[^\[\]]*+)\]"
    r"|<<(?P<reference>\w[^<>]*+)>>|\[\[[\w:.-]++(?:,[^\[\]]*+)?\]\]|\[\.?[\w.-]++\]#(?P<styled>[^#]++)#"
)


class Inline:
    def __init__(self, file_chars: int) -> None:
        self.attributes: dict[str, str] = {}
        self._room = 100_000 + 10 * file_chars  # attributes made of attributes can double with every line

    def __call__(self, text: str) -> str:
        return _MARKUP.sub(_shown, _REFERENCE.sub(self._value, text))

    def _value(self, reference: re.Match[str]) -> str:
        """An attribute that the build sets, or an included file, keeps its name."""
        value = self.attributes.get(reference[1].lower(), _BUILT_IN.get(reference[1], reference[0]))
        self._room -= len(value)
        if self._room < 0:
            raise UnreadableFileError("its attributes expand to over ten times its size; write their text out")
        return value


def _shown(found: re.Match[str]) -> str:
    if found[0].startswith("`"):
        return f"`{found['literal'][:-1]}`" if found["literal"] else found[0]
    if found["reference"]:
        target, _, label = found["reference"].partition(",")
        return label.strip() or target
    if found["target"] is None:
        return f"~~{found['styled']}~~" if "line-through]" in found[0] else found["styled"] or ""
    target, label = found["target"], found["label"]
    match found["macro"] or found["note"]:
        case "image" | "video" | "audio":
            named = re.search(r"""(?:alt|title)="([^"]*+)""", label)
            first = label.split('"')[1] if label.startswith('"') else label.partition(",")[0]
            return named[1] if named else "" if "=" in first else first
        case "icon" | "anchor":
            return ""
        case "footnote":
            return f" ({label})" if label else ""
        case "menu":
            return f"{target} > {label}" if label else target
        case "kbd" | "btn" | "pass" | "xref":
            return label or target
    label = re.split(r"(?:^|, ?)(?:window|role|opts)=", label)[0].strip('"').removesuffix("^")
    return f"[{label}]({target})" if label else target
