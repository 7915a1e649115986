"""Cuts a parsed sentence into clauses.

A small parser attaches phrases unreliably, so each phrase goes to the nearest verb before it, and the parse is
trusted only for subjects.
"""

from dataclasses import replace
from itertools import pairwise

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon.relations import MOVING, PARTICLES, PHRASAL_VERBS, USING
from graphmem_extractors._text.clauses import AUXILIARIES, RELATIVES, Clause
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.phrases import Phrase, find_phrases, is_modifier, is_time
from graphmem_extractors._text.subjects import find_subjects, is_free_relative


def find_clauses(tokens: list[Token]) -> list[Clause]:
    tokens = _with_participles(tokens)
    phrases = find_phrases(tokens)
    clauses = [_clause(tokens, at) for at in range(len(tokens)) if _is_main_verb(tokens, at)]
    if not clauses:
        return [_fragment(tokens, phrases)]
    for number, clause in enumerate(clauses):
        find_subjects(clause, phrases, clauses[:number])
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
    _undo_inversion(clauses[0])
    _name_subjects_from_list(clauses)
    return [each for clause in clauses for each in _with_gapped(clause)]


def _with_participles(tokens: list[Token]) -> list[Token]:
    """The tagger takes "hosted" for a past tense in "is owned by A and hosted on B", and in "Hosted on B"."""
    fixed, last_verb = list(tokens), ""
    for at, token in enumerate(tokens[:-1]):
        joined = at == 0 or (tokens[at - 1].word in ("and", ",") and last_verb != "VBD")
        if token.tag == "VBD" and joined and token.word.endswith("ed") and tokens[at + 1].word in grammar.PREPOSITIONS:
            fixed[at] = token.but(tag="VBN")
        last_verb = fixed[at].tag if token.tag.startswith("VB") else last_verb
    return fixed


def _is_main_verb(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    if not token.tag.startswith("VB") or (token.tag in ("VBN", "VBG") and is_modifier(tokens, at)):
        return False
    if token.word == "including":
        return False
    if token.lemma not in AUXILIARIES:
        return True
    following = next((n for n in range(at + 1, len(tokens)) if not _is_adverb(tokens, n)), None)
    if following is None or not tokens[following].tag.startswith("VB"):
        return True
    return tokens[following].tag in ("VBN", "VBG") and is_modifier(tokens, following)


def _is_adverb(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    if token.word == "both" and at and tokens[at - 1].word == "and":  # "…, and both are" has a subject of its own
        return False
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


def _hand_out(phrases: list[Phrase], clauses: list[Clause]) -> None:
    subjects = {phrase for clause in clauses for phrase in clause.subjects}
    for phrase in phrases:
        if phrase in subjects or (phrase.head.word in RELATIVES and phrase.head.tag[0] == "W"):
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
            # In "sends whatever it finds to X", X is the outer verb's.
            is_outer = len(before) > 1 and is_free_relative(before[-1]) and phrase.prep in ("to", "into", "onto")
            (before[-2] if is_outer else _resumed(before[-1], phrase)).objects.append(phrase)


def _undo_inversion(clause: Clause) -> None:
    """In "On blue-1 sit A and B", the subjects come last."""
    is_named_next = any(p.start == clause.at + 1 and p.head.shape for p in clause.objects)
    if clause.verb == "be" and is_named_next and clause.subjects and all(phrase.prep for phrase in clause.subjects):
        clause.objects = sorted(clause.phrases, key=lambda phrase: phrase.start)
        clause.subjects, clause.qualifiers = [], []
    is_fronted = bool(clause.objects) and clause.objects[0].start < clause.at and bool(clause.objects[0].prep)
    if is_fronted and not clause.subjects and clause.tense and clause.verb in ("be", "sit", "live", "stand", "run"):
        clause.subjects = [p for p in clause.objects if p.start > clause.at and not p.prep and p.head.shape]
        clause.objects = [phrase for phrase in clause.objects if phrase not in clause.subjects]


def _name_subjects_from_list(clauses: list[Clause]) -> None:
    """In "Two jobs read X: A and B" and "Two are ours, namely A and B", the list says which two."""
    first, last = clauses[0], clauses[-1]
    is_counted = len(first.subjects) == 1 and any(token.tag == "CD" for token in first.subjects[0].tokens)
    if not is_counted or first.subjects[0].head.tag not in ("NNS", "CD") or first.subjects[0].determiner == "the":
        return
    openers = (n for n, phrase in enumerate(last.objects) if last.tokens[phrase.start - 1].word in (":", "namely"))
    at = next(openers, 0)
    listed = last.objects[at:]
    if at and len(listed) > 1 and all(any(token.shape for token in phrase.tokens) for phrase in listed):
        last.objects = last.objects[:at]
        for phrase in listed:
            phrase.prep = ""
        listed[0].link = ""
        for clause in clauses:
            if clause is first or any(phrase.head.word == "they" for phrase in clause.subjects):
                clause.subjects = listed


def _with_gapped(clause: Clause) -> list[Clause]:
    """In "A runs on blue-1 and B on blue-2", the verb serves twice."""
    objects = clause.objects
    for at, (subject, rest) in enumerate(pairwise(objects)):
        is_subject = subject.link in ("and", "comma") and (subject.head.shape or subject.head.word == "latter")
        is_parallel = rest.link == "prep" and rest.prep == objects[0].prep and bool(rest.head.shape)
        is_parallel = is_parallel and clause.verb not in USING  # "depends on A and B on blue-1"
        if at and clause.subjects and is_subject and is_parallel and objects[0].start > clause.at:
            subject.prep, subject.link, clause.objects = "", "", objects[:at]
            return [
                clause,
                *_with_gapped(replace(clause, subjects=[subject], qualifiers=[], objects=objects[at + 1 :])),
            ]
    return [clause]


def _drop_particle(clause: Clause) -> None:
    """In "took over X", "over" is no preposition."""
    is_handed_over = clause.verb in MOVING and any(token.tag == "RP" for token in clause.tokens[clause.at + 1 :][:1])
    particle = clause.verb.partition(" ")[2] or ("over" if is_handed_over else "")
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
