"""Whether a clause states a fact, denies one, ends one, or only entertains one."""

import re
from enum import Enum, auto
from itertools import takewhile

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon.relations import LINK_NOUNS, MOVING, OWNING_WORDS, RETIRING, SENDING, TAKING, USING
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.outline import Token

# Systems refuse things all day: "rejected files go to X" and "if a card is declined" take nothing back.
_TURNED_DOWN = re.compile(
    r"(?i)(?<!\bis )(?<!\bare )(?<!\bgets )\b(?:rejected|refused|declined)\b"
    r"(?= ?[^\w\s]|\s*$| (?:it|this|that|the|by|as|on|to|because|at|in|for)\b)"
)


class Mood(Enum):
    FACT = auto()
    FUTURE = auto()  # a fact only if the text dates it
    DENIED = auto()
    ENDED = auto()
    UNREAL = auto()  # a plan, a condition, a question or an instruction


def mood_of(clause: Clause) -> Mood:
    helpers = {token.word for token in clause.helpers}
    if (
        clause.verb == "find"
        and [phrase.text.lower() for phrase in clause.subjects] == ["you"]
        and helpers <= grammar.FUTURE | {"can", "also"}
    ):
        return Mood.FACT  # "You will find it on…"
    if helpers & grammar.MODALS or _is_hedged(clause) or _is_instruction(clause):
        return Mood.UNREAL
    inherited = _inherited(clause)
    if inherited is Mood.UNREAL:
        return inherited
    if clause.verb in ("be", "have"):
        following = clause.tokens[clause.at + 1 : clause.at + 4]
        helpers |= {token.word for token in takewhile(lambda t: t.tag.startswith("RB") or t.word == "no", following)}
    denied = (bool(helpers & grammar.NEGATIONS) and not helpers & {"only", "just", "merely"}) or _has_nobody_as_subject(
        clause
    )
    denied = denied or any(
        (p.head.word == "nothing" and clause.verb == "have")
        or (p.determiner == "no" and (p.noun in LINK_NOUNS or (not p.prep and len(clause.objects) < 3)))
        for p in clause.objects[:3]
    )
    is_over = [token.word for token in clause.tokens[: max(clause.at, 0)][-2:]] == ["no", "more"]
    if "longer" in helpers or is_over or (denied and _says_any_more(clause)) or _is_former(clause):
        return Mood.ENDED
    if denied and not ("without" in clause.words and helpers & {"can", "ca", "wo", "will"}):
        return Mood.DENIED
    if (helpers & grammar.FUTURE and not denied and clause.verb not in _GOING_ON) or (
        clause.tag == "VBG" and clause.tense and clause.verb in _UNDER_WAY
    ):
        return Mood.FUTURE
    return inherited


_REPORTING = frozenset({"ago", "yesterday", "today", "morning", "afternoon", "night", "overnight", "last"})
_HANDLING = USING.keys() | SENDING
_CHANGING = (MOVING | TAKING | RETIRING) - _HANDLING
_MAY_HEDGE = (
    grammar.HEDGES | grammar.HEDGES_BEFORE_CLAUSE | grammar.HEARSAY | {"talk", "look", "let", "ask", "request", "apply"}
)
_GOING_ON = ("keep", "retain", "remain", "stay", "continue")
_UNDER_WAY = ("move", "migrate", "switch", "go", "join", "leave", "take over", "transfer", "hand", "retire", "replace")


def is_behaviour(clause: Clause) -> bool:
    """As in "X will retry", "X must ask" and "its job is to copy", which on X's own page say how it works."""
    helpers, parent = {token.word for token in clause.helpers}, clause.parent
    if helpers & grammar.NEGATIONS or clause.passive or clause.words & grammar.LATER:
        return False
    if parent and "to" in helpers and not clause.antecedent:
        is_duty = parent.tense == "VBZ" and parent.verb in ("have", "be", "need", "try", "attempt")
        return is_duty and not any(_is_hedge(clause.tokens, at) for at in range(parent.at))
    if parent and clause.tense == "VBZ" and parent.verb in ("need", "try", "attempt"):
        return True
    return bool(helpers & {"will", "must", "may"}) and not _is_hedged(clause)


def is_future(clause: Clause) -> bool:
    own = any(token.word in grammar.FUTURE for token in clause.helpers)
    return own or bool(not clause.tense and clause.parent and is_future(clause.parent))


def is_past(clause: Clause) -> bool:
    if not clause.tense and clause.parent and not clause.antecedent:
        return is_past(clause.parent) and clause.parent.verb not in ("begin", "start", "resume")
    return clause.tense == "VBD" and not (clause.passive and not clause.helpers)


def _inherited(clause: Clause) -> Mood:
    parent = clause.parent
    if parent is None:
        return Mood.FACT
    mood = mood_of(parent)
    if clause.antecedent:
        return Mood.FACT
    opener = clause.tokens[clause.begin - 1].word if clause.begin else ""
    if opener in ("without", "than") or (opener == "of" and clause.tokens[clause.begin - 2].word == "instead"):
        return Mood.DENIED
    if clause.tense:
        return Mood.UNREAL if mood is Mood.UNREAL and clause.tense != "VBZ" and opener != "but" else Mood.FACT
    directly = clause.begin <= parent.at + len(parent.verb.split())
    if directly and mood in (Mood.FACT, Mood.FUTURE):
        if parent.verb in grammar.STOPPING - {"finish"} or (
            parent.verb == "use" and parent.tag in ("VBD", "VBN") and not parent.helpers
        ):
            return Mood.ENDED
        if parent.verb in grammar.INTENDING:
            return Mood.FUTURE
    is_purpose = not directly and any(token.tag == "TO" for token in clause.helpers)  # "a ticket to move X"
    return Mood.FUTURE if is_purpose and mood is Mood.FACT and clause.verb in _CHANGING else mood


def _is_former(clause: Clause) -> bool:
    said = {token.word for token in clause.tokens[clause.begin : clause.at + 1]}
    said |= {clause.tokens[0].word} if is_past(clause) else set()
    is_again = "once" in said and bool(said & {"more", "again"})
    return bool(said & grammar.FORMERLY) and not is_again and clause.tag in ("VBD", "VBN")


def _says_any_more(clause: Clause) -> bool:
    rest = " ".join(token.word for token in clause.tokens[max(clause.at, 0) :])
    return any(cue in rest for cue in ("anymore", "any more", "any longer", "these days"))


def _has_nobody_as_subject(clause: Clause) -> bool:
    if any(
        clause.tokens[phrase.end].word in ("but", "except") for phrase in clause.subjects[:1] if phrase.end < clause.at
    ):
        return False
    return any(phrase.tokens[0].word in grammar.NOBODY for phrase in clause.subjects[:1]) or (
        clause.begin > 0 and clause.tokens[clause.begin - 1].word == "neither"
    )


def _is_instruction(clause: Clause) -> bool:
    if any(phrase.head.word == "you" for phrase in clause.subjects):
        return True
    if clause.tag == "VB" and not clause.subjects and clause.tokens[clause.at - 1].word in ("so", "please"):
        return True
    if clause.subjects or clause.parent or clause.antecedent or any(token.tag == "TO" for token in clause.helpers):
        return False
    if clause.verb.partition(" ")[0] in ("shut", "cut", "put", "set") and clause.words & _REPORTING:
        return False  # the past looks like the imperative
    return clause.tag in ("VB", "VBP") and not _is_greeting(clause)


def _is_greeting(clause: Clause) -> bool:
    return clause.verb in ("welcome", "meet") or (
        clause.verb == "say" and bool(clause.words & {"hello", "hi", "goodbye"})
    )


def _is_hedged(clause: Clause) -> bool:
    tokens = clause.tokens
    verb = clause.at if clause.at >= 0 else len(tokens) - 1
    if (
        len(tokens) > 2
        and ":" in (tokens[1].text, tokens[2].text)
        and tokens[0].text.lower().split()[0] in grammar.HEDGES
    ):
        return True  # "Option B: …"
    in_condition = True
    for at in range(verb, -1, -1):
        word = tokens[at].word
        if word in ("but", "however") or (word == "so" and at < clause.begin):
            return False
        if word == "," and at < clause.begin:
            if tokens[0].word in grammar.SETTING and not clause.parent:  # "When a user wishes to pay, X calls Y"
                return False
            is_rule = tokens[0].word in grammar.SUBORDINATORS and clause.tense == "VBZ" and bool(clause.subjects)
            if is_rule or _is_mere_preamble(tokens[:at]):
                return False
            in_condition = False
        if (
            word == "that"
            and (tokens[at].tag == "IN" or clause.begin - 1 <= at <= clause.begin)
            and any(token.word in grammar.UNNAMED for token in tokens[:at])
        ):
            return True  # "Somebody wrote that…"
        if (in_condition and word in grammar.CONDITIONS) or _is_hedge(tokens, at):
            return True
    return False


def _is_mere_preamble(tokens: list[Token]) -> bool:
    """As "Following a recommendation of the auditors," is, but not "Under the proposal,"."""
    opens = bool(tokens) and tokens[0].word in ("following", "after", "on", "at", "in", "despite", "contrary")
    return opens and not any(
        t.tag.startswith("VB") or t.lemma in ("plan", "proposal", "theory", "option") for t in tokens[1:]
    )


def _is_hedge(tokens: list[Token], at: int) -> bool:
    token, before = tokens[at], tokens[at - 1].word if at else ""
    if token.lemma not in _MAY_HEDGE and token.word not in _MAY_HEDGE:
        return False
    following = tokens[at + 1].word if at + 1 < len(tokens) else ""
    if (token.lemma, following) in (("talk", "about"), ("look", "at"), ("look", "into"), ("let", "'s")):
        return token.word != "looks"
    if token.word == "talk" and token.tag == "NN" and following != "to":  # "there was talk of"
        return True
    if token.lemma in grammar.HEARSAY and token.tag == "VBN" and tokens[0].word == "it":  # "it was reported that"
        return True
    if token.word in ("asked", "requested", "applied") and following == "to":
        return before not in ("is", "are", "then")  # "X is asked to render it" is daily work
    if token.lemma in grammar.HEDGES_BEFORE_CLAUSE:
        return token.tag.startswith("VB") and following in ("that", "to") and before != "who"
    if before in ("as", "per", "who") or not (token.lemma in grammar.HEDGES or token.word in grammar.HEDGES):
        return False
    if token.lemma == "assume":
        return not any(other.lemma in OWNING_WORDS for other in tokens[max(at - 5, 0) : at + 4])
    if token.tag == "VBZ":  # "X rejects duplicates" and "X evaluates each claim" are its daily work
        return following not in grammar.DETERMINERS - {"that"} and _governs_verb(tokens, at)
    if token.tag == "VBN" and before in grammar.DETERMINERS:  # "a suggested price"
        return token.lemma in ("plan", "propose")
    # "The plan is to…" hedges; "stores the flight plan in…" does not.
    is_noun = token.tag.startswith(("NN", "JJ"))
    rest = tokens[at + 1 : at + 3]
    if (
        is_noun
        and len(rest) == 2
        and (rest[0].tag == "NNS" or (following == "is" and rest[1].tag == "VBN" and rest[1].lemma in _HANDLING))
    ):
        return False  # "Draft invoices are…", "Each question is sent to…"
    return not is_noun or at == 0 or following in ("to", "that", "of", "for", ":", "is", "was", "'s", "would")


def _governs_verb(tokens: list[Token], at: int) -> bool:
    rest = takewhile(lambda token: token.word not in ("and", ",", "which", "by", "before"), tokens[at + 1 :])
    return any(token.tag.startswith("VB") and token.dep != "amod" for token in rest)


def is_retracted(text: str) -> bool:
    said = f" {' '.join(text.lower().replace(',', ' ').replace('.', ' ').replace(';', ' ').split())} "
    return any(f" {cue} " in said for cue in grammar.RETRACTIONS) or bool(_TURNED_DOWN.search(text))
