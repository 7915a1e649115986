"""Clauses: a verb with its subjects and the phrases that follow it.

A small parser attaches phrases unreliably, so each phrase goes to the nearest verb before it, and the parse is
trusted only for subjects.
"""

from dataclasses import dataclass, field
from functools import cached_property

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon.relations import PARTICLES, PHRASAL_VERBS
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.phrases import Phrase, find_phrases, is_modifier, is_time

_FINITE = ("VBZ", "VBP", "VBD", "MD")
_RELATIVES = ("which", "who", "whom", "that", "where")
_AUXILIARIES = ("be", "have", "do", "get")


@dataclass(eq=False)
class Clause:
    tokens: list[Token] = field(repr=False)  # of the whole part
    at: int  # the verb; -1 in a fragment that has none
    verb: str = "be"
    helpers: list[Token] = field(default_factory=list)  # auxiliaries and adverbs before the verb
    subjects: list[Phrase] = field(default_factory=list)
    qualifiers: list[Phrase] = field(default_factory=list)  # between the subject and the verb
    objects: list[Phrase] = field(default_factory=list)
    parent: "Clause | None" = field(default=None, repr=False)  # the clause that it continues or hangs on
    antecedent: Phrase | None = None  # what a relative clause or a participle describes
    begin: int = 0
    end: int = 0

    @property
    def tag(self) -> str:
        return self.tokens[self.at].tag if self.at >= 0 else "VBZ"

    @property
    def tense(self) -> str:
        """The tag of its finite verb, or nothing."""
        return next((t.tag for t in self.helpers if t.tag in _FINITE), self.tag if self.tag in _FINITE else "")

    @property
    def passive(self) -> bool:
        auxiliaries = [token.lemma for token in self.helpers if token.lemma in _AUXILIARIES]
        if auxiliaries:
            return self.tag in ("VBN", "VBD") and auxiliaries[-1] in ("be", "get")
        by_follows = any(token.word == "by" for token in self.tokens[self.at + 1 : self.at + 3])
        has_object = bool(self.objects) and not self.objects[0].prep and self.objects[0].start > self.at
        return (self.tag == "VBN" and not has_object) or (self.tag == "VBD" and by_follows)

    @property
    def phrases(self) -> list[Phrase]:
        return [*self.subjects, *self.qualifiers, *self.objects]

    @cached_property
    def words(self) -> set[str]:
        stretch = self.tokens[self.begin : self.end]
        return {token.word for token in stretch} | {token.lemma for token in stretch}


def find_clauses(tokens: list[Token]) -> list[Clause]:
    tokens = _with_participles(tokens)
    phrases = find_phrases(tokens)
    clauses = [_clause(tokens, at) for at in range(len(tokens)) if _is_main_verb(tokens, at)]
    if not clauses:
        return [_fragment(tokens, phrases)]
    for number, clause in enumerate(clauses):
        _find_subjects(clause, phrases, clauses[:number])
    _hand_out(phrases, clauses)
    for clause in clauses:
        _drop_particle(clause)
    for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
        clause.end = following.begin if following and following.begin > clause.at else len(tokens)
        if following and following.begin <= clause.at:
            clause.end = following.at - len(following.helpers)
        if following and not clause.objects and _shares_object(clause, following):
            clause.objects = following.objects
    clauses[0].begin = 0
    return clauses


def _with_participles(tokens: list[Token]) -> list[Token]:
    """The tagger takes "hosted" for a past tense in "is owned by A and hosted on B", and in "Hosted on B"."""
    fixed, last_verb = list(tokens), ""
    for at, token in enumerate(tokens[:-1]):
        joined = at == 0 or (tokens[at - 1].word in ("and", ",") and last_verb != "VBD")
        if token.tag == "VBD" and joined and token.word.endswith("ed") and tokens[at + 1].word in grammar.PREPOSITIONS:
            fixed[at] = token._replace(tag="VBN")
        last_verb = fixed[at].tag if token.tag.startswith("VB") else last_verb
    return fixed


def _is_main_verb(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    if not token.tag.startswith("VB") or (token.tag in ("VBN", "VBG") and is_modifier(tokens, at)):
        return False
    if token.word == "including":
        return False
    if token.lemma not in _AUXILIARIES:
        return True
    following = next((n for n in range(at + 1, len(tokens)) if not _is_adverb(tokens, n)), None)
    if following is None or not tokens[following].tag.startswith("VB"):
        return True
    return tokens[following].tag in ("VBN", "VBG") and is_modifier(tokens, following)


def _is_adverb(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    return (
        is_time(tokens, at)
        or token.tag.startswith("RB")
        or token.word in ("no", "longer", "both", "all", "each", "itself", "since")
    )


def _clause(tokens: list[Token], at: int) -> Clause:
    begin = at
    while begin and (
        _is_adverb(tokens, begin - 1)
        or (before := tokens[begin - 1]).tag in ("MD", "TO")
        or (before.tag.startswith("VB") and not _is_main_verb(tokens, begin - 1))
    ):
        begin -= 1
    verb = tokens[at].lemma
    for distance, token in enumerate(tokens[at + 1 : at + 6]):
        if token.tag.startswith("VB"):
            break
        separated = distance and token.tag not in ("RP", "RB") and token.word != "over"
        if token.word in PARTICLES and not separated and f"{verb} {token.word}" in PHRASAL_VERBS:
            verb = f"{verb} {token.word}"
            break
    return Clause(tokens, at, verb, tokens[begin:at], begin=begin)


def _fragment(tokens: list[Token], phrases: list[Phrase]) -> Clause:
    """Read "fare-rules now on blue-1" as if it had "is"."""
    clause = Clause(tokens, -1, end=len(tokens))
    if phrases and not phrases[0].prep:
        clause.subjects = [phrases[0]]
        for phrase in phrases[1:]:
            if phrase.link not in ("and", "comma") or phrase.before is not clause.subjects[-1] or phrase.determiner:
                break
            clause.subjects.append(phrase)
    clause.objects = phrases[len(clause.subjects) :]
    return clause


def _find_subjects(clause: Clause, phrases: list[Phrase], earlier: list[Clause]) -> None:
    tokens, opening = clause.tokens, clause.begin
    previous = earlier[-1] if earlier else None
    last = next((phrase for phrase in reversed(phrases) if phrase.end <= opening), None)
    adjacent = last if last and last.end >= opening else None
    parsed = [n for n in range(clause.at) if tokens[n].dep.startswith("nsubj") and _heads(clause, tokens[n].head)]
    subject = next((p for p in phrases if parsed and p.start <= parsed[-1] < p.end), None)
    if (
        clause.tense
        and adjacent
        and not subject
        and previous
        and adjacent.prep == "of"
        and adjacent.before
        and adjacent.before.link == "and"
    ):
        subject = adjacent.before
    elif clause.tense and adjacent and not adjacent.prep and (not subject or adjacent.head.word in _RELATIVES):
        subject = adjacent
    elif clause.tense and adjacent and not subject:
        subject = adjacent if previous and adjacent.link in ("and", "comma") else _first_free(phrases, earlier, opening)
    elif clause.tense and not subject and not any(other.tense and not other.antecedent for other in earlier):
        subject = _first_free(phrases, earlier, opening)
    if subject and previous and not clause.tense and previous.at == subject.start - 1:
        subject = None  # in "has X render it", X is first of all an object
    if adjacent and adjacent.head.word == "which" and adjacent.prep == "of" and adjacent.before:
        subject = adjacent.before
        if subject.head.word not in ("both", "all", "each"):  # "X, the ownership of which"
            clause.subjects, clause.begin, subject.prep = [subject], subject.start, ""
            clause.qualifiers = [_before_of_which(subject, earlier)] if subject.before else []
            return
        subject = adjacent
    if subject is None:
        clause.parent = _continued(clause, earlier)
        after_comma = last and last.end == opening - 1 and tokens[opening - 1].text == ","
        # In "Runs on A, reads B, owned by C" all three are said of one thing.
        in_series = previous is not None and not previous.subjects and not previous.antecedent and bool(previous.tense)
        if last and not previous and last.end == opening - 1 and tokens[last.end].text == ":" and last.head.shape:
            clause.subjects, clause.begin = [last], last.start  # "fare-rules: moved to blue-1"
        elif not clause.tense and clause.tag == "VBN" and (adjacent or (after_comma and not in_series)):
            clause.antecedent = last
        return
    clause.subjects = _with_conjuncts(subject, phrases, clause, previous)
    for phrase in clause.subjects if previous else ():
        phrase.prep = ""
    clause.subjects[0].link = ""
    clause.begin = clause.subjects[0].start
    _find_antecedent(clause, phrases, previous)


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
    same_form = [other for other in earlier if other.tense == clause.tense]
    return (
        next((other for other in same_form if other.at == head), None)
        or next((other for other in reversed(same_form) if not other.antecedent), None)
        or next((other for other in reversed(earlier) if other.tense), None)
    )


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


def _find_antecedent(clause: Clause, phrases: list[Phrase], previous: Clause | None) -> None:
    number = phrases.index(clause.subjects[0])
    tokens, subject = clause.tokens, clause.subjects[0]
    before = phrases[number - 1] if number else None
    if subject.head.word in _RELATIVES and before and subject.start - before.end <= 3:
        if before.head.word in ("both", "all", "each") and number > 1:
            before = phrases[number - 2]
        clause.antecedent, clause.subjects = before, []
    elif before and before.head.word in _RELATIVES and before.end == subject.start and number > 1:
        clause.antecedent, clause.begin = phrases[number - 2], before.start
    elif before and (
        (before.end == subject.start and tokens[clause.at].dep == "relcl")
        or (
            subject.start - before.end <= 2
            and tokens[subject.start - 1].word in ("that", "where")
            and tokens[subject.start - 2].word not in ("now", "so", "given")
        )
    ):
        clause.antecedent = before
    if clause.antecedent:
        clause.parent = previous


def _hand_out(phrases: list[Phrase], clauses: list[Clause]) -> None:
    subjects = {phrase for clause in clauses for phrase in clause.subjects}
    for phrase in phrases:
        if phrase in subjects or (phrase.head.word in _RELATIVES and phrase.head.tag[0] == "W"):
            continue
        before = [clause for clause in clauses if clause.at < phrase.start]
        coming = clauses[len(before)] if len(before) < len(clauses) else None
        if (
            coming
            and coming.subjects
            and coming.begin <= phrase.start
            and not (before and before[-1].at > coming.begin)
        ):
            coming.qualifiers.append(phrase)
        elif not before:
            (next((c for c in clauses if c.tense and not c.antecedent), clauses[0])).objects.append(phrase)
        else:
            _resumed(before[-1], phrase).objects.append(phrase)


def _drop_particle(clause: Clause) -> None:
    """In "took over X", "over" is no preposition."""
    particle = clause.verb.partition(" ")[2]
    for phrase in clause.objects:
        if particle and phrase.prep == particle and phrase.first.start == clause.at + 2:
            phrase.prep = ""


def _resumed(clause: Clause, phrase: Phrase) -> Clause:
    """In "reads A, which is old, and B", B goes back to "reads"."""
    gap = [token.word for token in clause.tokens[phrase.before.end if phrase.before else clause.at : phrase.start]]
    if (
        clause.antecedent
        and clause.parent
        and gap[:2] == [",", "and"]
        and not (phrase.before and phrase.before.head.shape)
    ):
        if not set(gap) & grammar.PREPOSITIONS:
            phrase.prep = clause.antecedent.prep
        return clause.parent
    return clause


def _shares_object(clause: Clause, following: Clause) -> bool:
    """As in "reads from and writes to X"."""
    between = {token.word for token in clause.tokens[clause.at + 1 : following.at]}
    return following.parent is clause and between - {"from", "to"} in ({"and"}, {"/"}, {","}, {"or"}, {",", "and"})
