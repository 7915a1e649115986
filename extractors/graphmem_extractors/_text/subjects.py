"""Finds the subject of a clause, or the clause or phrase that it takes one from."""

from graphmem_extractors._lexicon.relations import RUNNING
from graphmem_extractors._text.clauses import RELATIVES, Clause
from graphmem_extractors._text.phrases import Phrase


def find_subjects(clause: Clause, phrases: list[Phrase], earlier: list[Clause]) -> None:
    previous = earlier[-1] if earlier else None
    last = next((phrase for phrase in reversed(phrases) if phrase.end <= clause.begin), None)
    adjacent = last if last and last.end == clause.begin else None
    of_which = adjacent.before if adjacent and adjacent.head.word == "which" and adjacent.prep == "of" else None
    if of_which and of_which.head.word not in ("both", "all", "each"):  # "X, the ownership of which"
        clause.subjects, clause.begin, of_which.prep = [of_which], of_which.start, ""
        clause.qualifiers = [_before_of_which(of_which, earlier)] if of_which.before else []
    elif subject := adjacent if of_which else _subject(clause, adjacent, phrases, earlier):
        clause.subjects = _with_conjuncts(subject, phrases, clause, previous)
        for phrase in clause.subjects if previous else ():
            phrase.prep = ""
        clause.subjects[0].link, clause.begin = "", clause.subjects[0].start
        _find_antecedent(clause, phrases, previous)
    else:
        clause.parent = _continued(clause, earlier)
        if last:
            _attach_to_phrase(clause, last, previous)


def _subject(clause: Clause, adjacent: Phrase | None, phrases: list[Phrase], earlier: list[Clause]) -> Phrase | None:
    """The parser's choice, or what word order suggests where it made none."""
    tokens = clause.tokens
    marked = [at for at in range(clause.at) if tokens[at].dep.startswith("nsubj") and _heads(clause, tokens[at].head)]
    parsed = next((phrase for phrase in phrases if marked and phrase.start <= marked[-1] < phrase.end), None)
    if not clause.tense:  # in "has X render it", X is first of all an object
        return None if parsed and earlier and earlier[-1].at == parsed.start - 1 else parsed
    if not adjacent and (interrupted := _before_insertion(clause, phrases, earlier)):
        return interrupted
    if not adjacent and _is_next_in_series(clause, earlier):
        return None
    if adjacent and not adjacent.prep and (not parsed or adjacent.head.word in RELATIVES):
        return adjacent
    if adjacent and earlier and not parsed:
        first = adjacent.before if adjacent.prep == "of" and adjacent.link == "prep" else adjacent
        # "…, and ownership of X rests with"
        if first and (first.link in ("and", "comma") or tokens[first.start - 1].word in ("but", "so")):
            return first
    return parsed or _first_free(phrases, earlier, clause.begin)


def _before_insertion(clause: Clause, phrases: list[Phrase], earlier: list[Clause]) -> Phrase | None:
    """The X of "…, and X, sitting on H, loads them"."""
    said = [token.word for token in clause.tokens[: clause.begin]]
    if said[-1:] != [","] or "," not in said[:-1]:
        return None
    comma = max(at for at, word in enumerate(said[:-1]) if word == ",")
    phrase = next((phrase for phrase in phrases if phrase.end == comma), None)
    if phrase is None or any(other.tense and other.at > comma and not other.antecedent for other in earlier):
        return None
    first = phrase.first if phrase.link == "and" and clause.tense == "VBP" else phrase
    before = said[: first.start]
    opens = not before or before[-1] in ("that", "whereas", "while", "but") or before[-2:] == [",", "and"]
    return first if opens else None


def _is_next_in_series(clause: Clause, earlier: list[Clause]) -> bool:
    """As "confirms" is in "it looks in A, confirms with B", whatever subject the parser gave it."""
    follows_joint = clause.begin > 0 and clause.tokens[clause.begin - 1].word in (",", "and")
    before = (other for other in earlier[-1:] if other.subjects and not other.antecedent and not other.is_subordinate)
    return follows_joint and any(other.tense == clause.tense for other in before)


def _attach_to_phrase(clause: Clause, phrase: Phrase, previous: Clause | None) -> None:
    """A verb with no subject may be about the phrase before it: "X: moved to Y", "X, owned by Y"."""
    between = [token.text for token in clause.tokens[phrase.end : clause.begin]]
    # In "Runs on A, reads B, owned by C" all three are said of one thing.
    in_series = previous is not None and bool(previous.tense) and not (previous.subjects or previous.antecedent)
    if between == [":"] and phrase.head.shape and not previous:
        clause.subjects, clause.begin = [phrase], phrase.start
    elif clause.tag == "VBN" and not clause.tense and (not between or (between == [","] and not in_series)):
        clause.antecedent = phrase
    elif clause.tag == "VBG" and not clause.tense and phrase.head.shape and clause.verb in RUNNING:
        clause.antecedent = (
            phrase if between in ([], [","]) and not (previous and between and phrase.link != "and") else None
        )


def _before_of_which(subject: Phrase, earlier: list[Clause]) -> Phrase:
    named = subject.before or subject
    if subject.link == "and" and earlier and earlier[-1].qualifiers:
        named = earlier[-1].qualifiers[0]
    return Phrase(named.tokens, named.start, "of", "prep", subject)


def _heads(clause: Clause, at: int) -> bool:
    return clause.begin <= at <= clause.at


def _first_free(phrases: list[Phrase], earlier: list[Clause], opening: int) -> Phrase | None:
    if any(other.tense and not other.antecedent for other in earlier):
        return None
    return next((phrase for phrase in phrases if phrase.end <= opening and not phrase.prep), None)


def _continued(clause: Clause, earlier: list[Clause]) -> Clause | None:
    """The clause whose subject a clause without one shares."""
    if not clause.tense:
        return earlier[-1] if earlier else None
    head = clause.tokens[clause.at].head
    same_form = [other for other in earlier if other.tense == clause.tense and not is_free_relative(other)]
    if same_form and _goes_on_with_relative(clause, same_form[-1]):
        return same_form[-1]
    return (
        next((other for other in same_form if other.at == head), None)
        or next((other for other in reversed(same_form) if not other.antecedent), None)
        or next((other for other in reversed(earlier) if other.tense), None)
    )


def is_free_relative(clause: Clause) -> bool:
    return clause.begin > 0 and clause.tokens[clause.begin - 1].word in ("what", "whatever", "whoever", "whichever")


def _goes_on_with_relative(clause: Clause, last: Clause) -> bool:
    """In "calls B, which checks it, signs it and stores it", B does all three. Only ", and" goes back to the caller."""
    opener = last
    while opener.parent and not opener.antecedent and not opener.subjects:
        opener = opener.parent
    if not opener.antecedent or opener.subjects or clause.tokens[opener.antecedent.end].word != ",":
        return False
    joint = [token.word for token in clause.tokens[: clause.begin][-2:]]
    return opener.parent is not None and (joint != [",", "and"] or last is not opener)


def _with_conjuncts(subject: Phrase, phrases: list[Phrase], clause: Clause, previous: Clause | None) -> list[Phrase]:
    group = [subject]
    for phrase in phrases[phrases.index(subject) + 1 :]:
        if phrase.start >= clause.begin or phrase.link not in ("and", "comma") or phrase.before is not group[-1]:
            break
        group.append(phrase)
    if previous and previous.at < subject.start and clause.tense == "VBZ" and group[-1].link == "and":
        return group[-1:]  # in "A calls B and C calls D", B is no subject
    while not previous and group[0].link == "and" and group[0].before and not group[0].prep:
        group.insert(0, group[0].before)
        while group[0].link == "comma" and group[0].before and group[0].before.head.shape:
            group.insert(0, group[0].before)
    return group


def _is_preamble(clause: Clause | None) -> bool:
    """As in "On reading a card it calls X", where the main clause is still to come."""
    return clause is not None and clause.tag == "VBG" and not clause.tense and clause.at < 2


def _find_antecedent(clause: Clause, phrases: list[Phrase], previous: Clause | None) -> None:
    number = phrases.index(clause.subjects[0])
    tokens, subject = clause.tokens, clause.subjects[0]
    before = phrases[number - 1] if number else None
    if subject.head.word in RELATIVES and before and subject.start - before.end <= 3:
        if before.head.word in ("both", "all", "each") and number > 1:
            before = phrases[number - 2]
        elif before.prep == "instead" and before.before:  # "it is A, and not B, who own it"
            before = before.before
        elif tokens[subject.start - 1].word == "and" and previous and previous.antecedent:  # "…, and which runs on"
            before = previous.antecedent
        clause.antecedent, clause.subjects = before, []
    elif before and before.head.word in RELATIVES and before.end == subject.start and number > 1:
        clause.antecedent, clause.begin = phrases[number - 2], before.start
    elif before and (
        (before.end == subject.start and tokens[clause.at].dep == "relcl" and not _is_preamble(previous))
        or (
            subject.start - before.end <= 2
            and tokens[subject.start - 1].word in ("that", "where")
            and tokens[subject.start - 2].word not in ("now", "so", "given")
        )
    ):
        clause.antecedent = before
    if clause.antecedent:
        clause.parent = previous
