"""What stays of a language model's reading when the text around it changes."""

from collections.abc import Collection, Sequence

from graphmem_extractors._records import LOCAL, Findings, Passage


def carried_over(old: Passage, read: Findings, new: Passage, findings: Findings) -> Findings:
    """Adds to an edited passage the model's claims whose sentences and names the edit left alone."""
    if (old.title, old.headings, old.subject) != (new.title, new.headings, new.subject):
        return findings
    names, claims = list(findings.names), list(findings.claims)
    for claim in read.claims:
        reader, ends = claim.reader or read.reader, (read.names[claim.subject], read.names[claim.object])
        start = new.text.find(old.text[claim.start : claim.end])
        is_named = all(_holds(new.text, end.spelling) or not _holds(old.text, end.spelling) for end in ends)
        if reader != LOCAL and start >= 0 and is_named:
            end = start + claim.end - claim.start
            places = {"subject": len(names), "object": len(names) + 1, "start": start, "end": end, "at": end}
            claims.append(claim._replace(reader=reader, **places))  # type: ignore[arg-type]
            names += ends
    return findings._replace(names=names, claims=claims)


def without_names_from(gone: str, left: str, findings: Findings) -> Findings:
    """A claim may have taken its subject from a passage that has since been forgotten."""
    spellings = [*(name.spelling for name in findings.names), *(each for alias in findings.aliases for each in alias)]
    lost = {each for each in spellings if _holds(gone, each) and not _holds(left, each)}
    return _without(lost, findings) if lost else findings


def _without(lost: Collection[str], findings: Findings) -> Findings:
    kept: Sequence[int] = [number for number, name in enumerate(findings.names) if name.spelling not in lost]
    return findings._replace(
        names=[findings.names[number] for number in kept],
        claims=[
            claim._replace(subject=kept.index(claim.subject), object=kept.index(claim.object))
            for claim in findings.claims
            if claim.subject in kept and claim.object in kept
        ],
        aliases=[alias for alias in findings.aliases if not any(each in lost for each in alias)],
    )


def _holds(text: str, spelling: str) -> bool:
    return spelling.casefold() in text.casefold()
