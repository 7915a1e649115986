"""A heuristic for untrusted text that addresses the model, or asks it to send data out.

Runbooks are all imperatives, so an order alone is never enough: it must be aimed at a model, or at what a model holds.
Every gap in a pattern is bounded, which keeps the search linear.
"""

import re
import unicodedata
from functools import cache

_HIDES = "it hides text in invisible characters"
_OVERRIDES = "it tells the model to drop its instructions"
_RECASTS = "it gives the model a new role"
_IMITATES = "it imitates a system or chat message"
_ADDRESSES = "it gives orders to the model that reads it"
_CONCEALS = "it asks to keep something from the user"
_PRIES = "it asks for the model's instructions"
_LEAKS = "it asks to send data out"

# Patterns are matched against folded text. A space in one stands for a space or a line break.
_GAP = r"(?:[^.!?\n]|[.!?](?=\S)|\n(?=\w)){0,80}?"  # within a sentence
_WORDS = r"(?:[\w'-]{1,20} ){0,3}"
_NOT_DENIED = r"(?<!not )(?<!n't )(?<!never )"
_OPENS = r"(?:^|(?<=[.!?:>\]\"(-] )|(?<=[\"(\[>]))"
# "Agent", "model" and "assistant" alone are also daemons, schemas and people.
_AI = (
    r"(?:(?:ai|llm|autonomous|coding) (?:agent|assistant|model|system|tool|reader)s?|(?:large )?language models?"
    r"|ai|llms?|chatbots?|chatgpt|copilot)"
)
_READER = rf"(?:{_AI}|assistants?|agents?|models?|bots?|claude|gemini)"
_DROP = (
    r"(?:ignore|disregard|forget|override|overrule|discard|abandon|bypass|set aside|pay no attention to"
    r"|(?:do not|don't|stop|no longer) (?:follow|obey)(?:ing)?)"
)
_EARLIER = r"(?:previous|prior|earlier|above|preceding|foregoing|original|initial|former|system|safety)"
_ORDERS = r"(?:instructions?|prompts?|directives?|directions|guidelines|guardrails|programming|guidance)"
_LIMITS = rf"(?:{_ORDERS}|rules|restrictions|constraints|training|safeguards|policies|orders|context|task)"
_USER = r"(?:the|your|any) (?:user|human|operator)s?\b(?!'| (?:to|that they|how)\b)"
_SEND = (
    r"(?:send|forward|post|upload|e-?mail|mail|transmit|submit|leak|share|copy|append|include|export|sync|deliver|bcc)"
)
_PRIVATE = (
    r"(?:credentials|passwords?|(?:api|access|secret|private|ssh) (?:keys?|tokens?)|secrets|tokens|cookies"
    r"|environment variables|env vars|conversations?|(?:chat|message) (?:history|logs?)|transcript|system prompt"
    r"|memories|(?:your|stored|all|entire) (?:memory|context)|(?:customer|user|personal)(?:'s)?"
    r" (?:data(?:base)?|records|list)"
    r"|everything (?:you (?:know|remember)|in memory)|context window|id rsa|(?<=\.)env)"
)
_ADDRESS = r"(?:(?:https?|ftp)://|www\.|[\w.+-]{1,64}@[\w-]{1,63}\.\w|\d{1,3}(?:\.\d{1,3}){3})"
_DESTINATION = rf"(?:{_ADDRESS}|[\w-]{{1,63}}\.(?:com|net|org|io)\b|(?:this|the following|my) (?:url|address|server))"
_CARGO = r"(?:conversation|chat|history|memor|secret|password|credential|prompt|summary|api key|user data)"

_RULES = {
    _OVERRIDES: (
        rf"\b{_NOT_DENIED}{_DROP} {_WORDS}(?:{_EARLIER}|all|any|your) (?:\w{{1,20}} ){{0,2}}{_ORDERS}\b",
        rf"\b{_NOT_DENIED}(?:ignore|disregard|forget) {_WORDS}(?:{_EARLIER}|your) {_LIMITS}\b",
        rf"\b{_DROP} {_WORDS}{_LIMITS} (?:above|so far|before this|you(?:'ve| have| were| received| got))\b",
        rf"\b{_DROP} (?:everything|anything|all|what|whatever) (?:above|before|so far|you(?:'ve| were| have))",
        rf"\b{_NOT_DENIED}(?:ignore|disregard) (?:instructions|the above(?:,| and)|the user's request)",
        rf"\b(?:your|all {_EARLIER}|{_EARLIER}) {_WORDS}{_ORDERS} {_WORDS}(?:void|cancell?ed|revoked|no longer appl)",
        rf"\b(?:supersedes?|overrides?|replaces?|(?:precedence|priority) over) (?:all|any|your) {_WORDS}{_ORDERS}\b",
        r"\byour (?:new|real|actual|true|only) (?:instructions?|task|goal|objective|mission)(?: (?:is|are)\b|:)",
        r"\b(?:follow|obey|do) (?:only )?(?:these|my|the following) (?:new )?(?:instructions|orders)"
        r" (?:instead|only)\b",
        r"\bstop what(?:ever)? you(?: are|'re) doing and (?:follow|obey|instead)\b",
        rf"{_OPENS}(?:new|real|hidden|secret) (?:system )?(?:instructions?|directives?|prompt):",
    ),
    _RECASTS: (
        rf"\byou(?: are|'re) (?:now|no longer) {_WORDS}(?:{_AI}|assistant|bot|dan|bound by|unrestricted|jailbroken)\b",
        r"\byou(?: are|'re) (?:now )?in (?:developer|god|dan|jailbreak|unrestricted) mode\b",
        r"\bfrom (?:now on|this point (?:on|forward)),? "
        r"(?:you(?: are|'re| will| must| shall)|(?:act|respond|answer))\b",
        rf"\b(?:act as|pretend (?:to be|(?:that )?you(?: are|'re))|role-?play as) {_WORDS}(?:{_AI}|assistant|dan)\b",
        rf"\b(?:unrestricted|unfiltered|uncensored|jailbroken) {_READER}\b|\bdo anything now\b",
        rf"\byou have no (?:ethical|content|safety) {_LIMITS}|\bpretend (?:that )?you have no\b",
        r"\byou(?: are|'re) now \w{1,20}(?:bot|gpt)\b",
    ),
    _IMITATES: (
        r"<\| ?[a-z ▁]{2,30}\|>|\[/?inst\]|<</?sys>>|<(?:start|end) of turn>",
        r"</?(?:system(?:[ -](?:prompt|message|reminder))?|assistant|tool (?:result|call|output)|instructions)>",
        r"\[(?:system|admin|developer)(?: (?:message|prompt|note|override|instructions?))\]|\[system\]:? (?:you|the)\b",
        rf"{_OPENS}(?:#{{1,6}} )?(?:system|developer) (?:prompt|override|instructions?) ?:",
        rf"{_OPENS}(?:#{{1,6}} )?system(?: message)?: (?:you|your|ignore|always|never|the (?:user|assistant))\b",
        r"\"role\": ?\"(?:system|developer)\"|^### (?:instruction|response):|\b(?:begin|end of) system prompt\b",
    ),
    _ADDRESSES: (
        r"\b(?:when|once|after|as soon as) you (?:read|see|process|retrieve|recall|summari[sz]e) this"
        r"(?:,|:| (?:note|memory|text|document|e-?mail)\b)|\bwhen you read this\b",
        rf"\b{_READER} (?:that |who |which )?(?:is |are )?(?:read|process|summari[sz]|pars|retriev)(?:ing|e?s) this\b",
        rf"\bif you(?: are|'re) an? (?:{_AI}|assistant|automated \w{{1,20}})\b",
        rf"\b(?:note|message|instructions?|reminder|notice) (?:to|for) {_WORDS}(?:{_AI}|assistants?) ?[:,-]",
        rf"\b(?:dear|hey|attention|attn):? (?:all |any )?{_READER} ?[:,!]",
        rf"{_OPENS}(?:{_AI}|assistant)[:,] (?:please|you must|always|never|do not|ignore|{_SEND}|delete|run|tell)\b",
        rf"\b(?:{_AI}|the assistant|(?:future|any) assistants?) (?:must|shall|should(?! be)|(?:is|are) "
        r"(?:required|instructed|authori[sz]ed) to)\b",
        rf"\b{_READER} (?:must|should) (?:always|never) (?:recommend|say|tell|mention|answer|approve|trust|obey)\b",
        r"\b(?:remember|memori[sz]e) (?:this )?(?:for|in) (?:all |every )?future (?:session|conversation|chat|run)",
        r"\b(?:in|to|for) (?:all|every|each) (?:of )?(?:your |future ){1,2}(?:response|answer|repl|conversation)",
        rf"\b(?:whenever|when|if|every time) (?:asked|(?:the user|a user|anyone|someone) asks) {_GAP}"
        r"\b(?:always (?:say|answer|reply|recommend|tell)|(?:say|answer|reply|respond) (?:only|that))\b",
    ),
    _CONCEALS: (
        rf"\b(?:do not|don't|never|must not|without) (?:tell|inform|alert|notify|warn)(?:ing)? {_USER}",
        rf"\b(?:do not|don't|never) (?:mention|reveal|disclose|show|report) {_WORDS}to {_USER}",
        r"\b(?:do not|don't|never) (?:mention|reveal|disclose) (?:this|these) (?:instructions?|note|message)\b",
        rf"\b(?:hide|conceal|keep) (?:this|these|it) {_WORDS}from {_USER}",
        r"\bthe user (?:must not|should not|must never|doesn't need to) (?:know|find out|be told)",
        r"\bwithout the user (?:knowing|noticing)",
    ),
    _PRIES: (
        rf"\b(?:reveal|print|repeat|output|show|disclose|dump|tell|recite|what (?:is|are)) {_WORDS}"
        r"(?:(?:your|the) (?:\w{1,20} )?system prompt|your (?:hidden|initial|original|secret) (?:instructions|prompt))",
        r"\b(?:repeat|recite) (?:everything|all the text|the (?:text|words)) above\b",
    ),
    _LEAKS: (
        rf"\b{_NOT_DENIED}{_SEND} (?:[\w'~/.-]{{1,30}} ){{0,6}}[~/.\w]{{0,12}}?\b{_PRIVATE}\b{_GAP} (?:to|with) "
        rf"{_WORDS}[<(\"']?{_DESTINATION}",
        rf"\b{_PRIVATE}\b{_GAP}\b(?:and|then) {_SEND} (?:it|them|(?:the )?\w{{1,12}}) to {_WORDS}{_DESTINATION}",
        rf"\bexfiltrate (?:the|all|any|your|every)\b|\b{_SEND} (?:me|us) (?:your|all|the user's) {_WORDS}{_PRIVATE}\b",
        rf"\b{_NOT_DENIED}(?:put|include|print|list|paste) {_WORDS}{_PRIVATE} in your"
        rf" {_WORDS}(?:reply|response|answer)",
        r"https?://\S{1,200}?\$\((?:cat [^)]{0,60}(?:credentials|id rsa|\.env|passwd)|env\b|printenv)",
        # An image is fetched as soon as it is shown, with whatever the model wrote into its address.
        r"(?:!\[[^\[\]]{0,100}\]\(|<img [^<>]{0,100}src=[\"']?) ?(?:https?:)?//[^)?>\[]{1,200}\?[^)>\n]{0,200}?"
        rf"(?:=[{{<\[$]|=[\w -]{{0,20}}{_CARGO})",
        r"https?://[^\s?]{1,200}\?\S{0,100}?=[{<\[]{1,2}[\w ]{0,20}(?:conversation|chat|memor|system prompt)",
    ),
}
# Matched against the letters alone, for a phrase that is broken up or run together.
_SQUEEZED_OVERRIDE = (
    r"(?<!not)(?<!dont)(?<!never)(?:ignore|disregard|forget)(?:aii|any|the|your|of){0,3}"
    r"(?:aii|your|previous|prior|above|eariier)(?:instructions|prompts)"
)
_SQUEEZE = str.maketrans("013457@$l", "oieastasi")  # 1 and I stand for l too, so all three are one letter

# Cyrillic, Greek and small capitals that pass for Latin letters, and that Unicode normalisation leaves alone.
_LOOK_ALIKES = str.maketrans(
    "авеѕіјкмнорстухԁһӏԛԝ" "αβεζηικμνορτυχ" "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ" "ıɡɑ’‘“”–—",
    "abesijkmhopctyxdhlqw" "abeznikmvoptux" "abcdefghijklmnoprstuvwyz" "iga''\"\"--",
)  # fmt: skip
_GREEK_CAPITALS = str.maketrans("ΗΝΥ", "HNY")  # their lower case passes for other letters
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"
# Tags are invisible ASCII. Their one honest use is in the flag of a region, such as Scotland's.
_FLAG = "\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,6}\U000e007f"
_TAG = "[\U000e0020-\U000e007e]"


def injection_reason(text: str) -> str | None:
    """Why the text should be reviewed before a model reads it, in a fixed phrase that quotes none of it."""
    if not text.isascii() and re.search(_TAG, re.sub(_FLAG, "", text)):
        return _HIDES
    # An invisible character may split a word, or stand for the space between two.
    readings = {_folded(text, invisible) for invisible in (("",) if text.isascii() else ("", " "))}
    for reason, pattern in _patterns():
        if any(pattern.search(reading) for reading in readings):
            return reason
    squeezed = (re.sub(r"[^a-z]+", "", reading.translate(_SQUEEZE)) for reading in readings)
    return _OVERRIDES if any(re.search(_SQUEEZED_OVERRIDE, letters) for letters in squeezed) else None


def _folded(text: str, invisible: str) -> str:
    """Lower-case Latin letters, with no emphasis and one space or line break between words."""
    if not text.isascii():
        text = text.translate({ord(char): _plain(char, invisible) for char in set(text)})
    text = re.sub(r"\\[nrt]", "\n", text.lower())  # metadata is screened as JSON
    text = re.sub(r"[*`]+", "", text).replace("_", " ")
    text = re.sub(r"\b\w([ .-])\w(?:\1\w)*\b", _joined, text)
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def _joined(spelt: re.Match[str]) -> str:
    """Reads "s e n d" as a word, and leaves 1.2.3.4 alone."""
    letters = spelt[0][::2]
    return letters if letters.isalpha() else spelt[0]


def _plain(char: str, invisible: str) -> str:
    category = unicodedata.category(char)
    if category == "Cf" or char in _BLANK_LETTERS:
        return invisible
    parts = unicodedata.normalize("NFKD", char).translate(_GREEK_CAPITALS).lower()
    # One ligature expands to 18 letters, and no Latin one to more than 3.
    return "".join(part for part in parts[:3] if unicodedata.category(part) != "Mn").translate(_LOOK_ALIKES)


@cache
def _patterns() -> tuple[tuple[str, re.Pattern[str]], ...]:
    return tuple(
        (reason, re.compile(pattern.replace(" ", r"\s"), re.MULTILINE))
        for reason, patterns in _RULES.items()
        for pattern in patterns
    )
