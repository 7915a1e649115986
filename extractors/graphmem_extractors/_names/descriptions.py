"""Types and epithets that a text gives in so many words."""

from collections.abc import Iterable, Iterator, Mapping

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.outline import Part, Token
from graphmem_extractors._text.phrases import Phrase


def described_type(words: Iterable[Token], type_nouns: Mapping[str, str]) -> str | None:
    """The type that a description such as "a small Redis instance" gives."""
    said = [token.lemma or token.text.lower() for token in words]
    if not said or said[-1] in kinds.VAGUE_WORDS:
        return None
    kind = type_nouns.get(said[-1]) or type_nouns.get(said[-1].removesuffix("s"))
    engine = next((kinds.ENGINES[word] for word in said if word in kinds.ENGINES), None)
    if set(said) & kinds.EXTERNAL_ADJECTIVES and kind in (None, "service", "organisation"):
        return "external"
    if engine and (kind in (None, "host") or said[-1] in kinds.ENGINES):
        return engine
    if said[-1] in ("server", "box") and len(said) > 1 and said[-2] in kinds.SERVED:
        return "service"
    if kind == "host" and len(said) > 1 and type_nouns.get(said[-2]) in ("datastore", "topic"):
        return type_nouns[said[-2]]
    return kind


def named_in(phrase: Phrase) -> Token | None:
    """The name that the phrase as a whole stands for: "Atlas", "the Atlas database", "our cache Atlas"."""
    for token in reversed(phrase.tokens):
        if token.shape and not (token.text.lower() in kinds.ENGINES and sum(bool(t.shape) for t in phrase.tokens) > 1):
            return token
        if not token.shape and token.lemma not in kinds.TYPE_NOUNS and token.lemma not in kinds.ASPECT_NOUNS:
            return None
        if kinds.TYPE_NOUNS.get(token.lemma) == "person":
            return None
    return None


def descriptions(clause: Clause, type_nouns: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield names with the types that their phrases, appositions and "is a" give them."""
    for phrase in clause.phrases:
        yield from _within(phrase, type_nouns)
        is_added = any(token.word in ("too", "also", "as") for token in clause.tokens[phrase.end :][:1])
        if not is_added and (
            phrase.link in ("comma", "colon") or (phrase.link == "and" and not phrase.first.head.shape)
        ):
            yield from _apposition(phrase, type_nouns)
    complement = next((phrase for phrase in clause.objects if phrase.start > clause.at), None)
    if clause.verb in ("call", "name") and clause.tag == "VBN" and clause.parent and not clause.tense and complement:
        nouns = (
            described_type(phrase.tokens, type_nouns) for phrase in clause.parent.phrases if _is_description(phrase)
        )
        if complement.head.shape and not complement.prep and (kind := next(filter(None, nouns), None)):
            yield complement.head.text, kind  # "a server by the gate, called X"
    denied = any(token.word in grammar.NEGATIONS for token in clause.helpers + clause.tokens[clause.at + 1 :][:1])
    if clause.verb == "be" and complement and not complement.prep and not denied:
        subjects = clause.subjects or ([clause.antecedent] if clause.antecedent else [])
        if _is_description(complement) and (kind := described_type(complement.tokens, type_nouns)):
            yield from ((name.text, kind) for phrase in subjects if (name := named_in(phrase)))
        elif subjects and _is_description(subjects[0]) and (kind := described_type(subjects[0].tokens, type_nouns)):
            yield from ((p.head.text, kind) for p in clause.objects if p.first is complement and p.head.shape)


def _is_description(phrase: Phrase) -> bool:
    head = phrase.head
    return not head.shape or head.text.lower() in kinds.ENGINES


def _within(phrase: Phrase, type_nouns: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    tokens = phrase.tokens
    at = next((n for n, token in enumerate(tokens) if token.shape and token.text.lower() not in kinds.TOOLS), None)
    if at is None or any(token.tag == "POS" for token in tokens[at:]):
        return
    after = tokens[at + 1 :]
    if after and all(t.word in type_nouns or t.text.lower() in kinds.ENGINES for t in after):
        kind = described_type(after, type_nouns)
        if kind and kind != "person" and phrase.determiner not in ("a", "an") and after[-1].word not in kinds.PARTS:
            yield tokens[at].text, kind
    elif not after and at and (kind := type_nouns.get(tokens[at - 1].word)):
        yield tokens[at].text, kind


def _apposition(phrase: Phrase, type_nouns: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    before, first = phrase.before, phrase.first
    if before is None or phrase.link == "prep":
        return
    if before.head.shape and phrase.determiner in ("a", "an", "our", "the") and phrase.link != "and":
        is_apposition = phrase.determiner != "the" or (not named_in(phrase) and before.link not in ("comma", "and"))
        if is_apposition and _is_description(phrase) and (kind := described_type(phrase.tokens, type_nouns)):
            yield before.head.text, kind
    elif phrase.head.shape and len(phrase.tokens) == 1 and not any(token.shape for token in first.tokens[-2:]):
        introduces = first.head.tag == "NNS" or (first is before and phrase.link != "and")
        if introduces and (kind := described_type(first.tokens, type_nouns)) and first.tokens[0] is not first.head:
            yield phrase.head.text, kind


def epithet(tokens: list[Token]) -> str:
    """The "billing service" of "the billing service": a description that can stand in for a name."""
    said = [token for token in tokens if token.word not in ("the", "our")]
    if not 0 < len(said) <= 3 or any(
        (token.shape and token.shape != "identifier" and not token.text.isupper()) or not token.text[0].isalpha()
        for token in said
    ):
        return ""
    if said[-1].shape == "proper" or any(
        token.word in grammar.FUNCTION_WORDS or token.word in kinds.VAGUE_WORDS for token in said
    ):
        return ""
    return "" if len(said) == 1 and said[0].word in kinds.GENERIC_NOUNS else " ".join(t.text.lower() for t in said)


def epithets(clause: Clause) -> Iterator[tuple[str, Phrase]]:
    """Yield each name with the definite description in "X is the patcher" or "X, our login service"."""
    for phrase in (*clause.qualifiers, *clause.objects, *clause.subjects[1:]):
        if phrase.determiner not in ("the", "our") or not epithet(phrase.tokens):
            continue
        after = clause.tokens[phrase.end].word if phrase.end < len(clause.tokens) else "."
        if phrase.link == "comma" and phrase.before and phrase.before.head.shape and phrase.before.link != "comma":
            if after in (",", "."):
                yield phrase.before.head.text, phrase
        elif clause.verb == "be" and clause.tense == "VBZ" and phrase.start == clause.at + 1 and after != "of":
            yield from ((name.text, phrase) for subject in clause.subjects[:1] if (name := named_in(subject)))


def aside_type(part: Part, type_nouns: Mapping[str, str]) -> str | None:
    """The type in "Atlas (our Cassandra ring)"."""
    opening: list[Token] = []
    for token in part.tokens:
        if token.text == "," or token.word in grammar.PREPOSITIONS or token.tag in ("VBZ", "VBD", "VBP"):
            break
        opening.append(token)
    if any(t.shape and t.text.lower() not in kinds.ENGINES and t.text.lower() not in kinds.TOOLS for t in opening):
        return None
    return described_type(opening, type_nouns)
