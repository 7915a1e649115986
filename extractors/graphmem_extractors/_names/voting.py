"""The votes that one passage casts about the names in it."""

from collections.abc import Callable

from graphmem_extractors._names.ballot import Ballot
from graphmem_extractors._names.facets import Facet
from graphmem_extractors._names.prose_votes import ProseVoter
from graphmem_extractors._names.structure_votes import vote_on_entry, vote_on_heading
from graphmem_extractors._records import Passage, Vote
from graphmem_extractors._text.outline import Entry, Heading, Item
from graphmem_extractors._vocabulary import Vocabulary


def cast_votes(
    passage: Passage, items: list[Item], is_word: Callable[[str], bool], vocabulary: Vocabulary
) -> tuple[Vote, ...]:
    ballot = Ballot(passage, is_word, vocabulary)
    ballot.add(passage.subject or "", Facet.DECLARED)
    ballot.add_name(passage.speaker or "", Facet.DESCRIBED, "person")
    prose = ProseVoter(ballot)
    for item in items:
        if isinstance(item, Heading):
            vote_on_heading(item, ballot)
            prose.leave_section()
        elif isinstance(item, Entry):
            vote_on_entry(item, ballot)
        else:
            prose.vote(item)
    return ballot.votes()
