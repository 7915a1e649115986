"""Words that, anywhere in a sentence, show what joins two of its names when no rule could say."""

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._lexicon.tables import words

OWNING = verbs.OWNING_WORDS - {"home"} | words("own belong maintain inherit")
UPKEEP = words("maintenance upkeep development code codebase")
HANDOVER = words("hand transfer reassign adopt relinquish handover")
MOVE = verbs.SURELY_MOVING | verbs.RUNNING | grammar.NOW | words("relocation migration home service address")
WHEREABOUTS = words("runtime address location")
_POSTING = words("transfer post appointment member report relieve second rotate new aboard")
STAFFING = verbs.JOINING | verbs.SURELY_MOVING | verbs.LEAVING | _POSTING
_CLOSING = words("revoke cease stop disable closed cancelled")
ENDING = verbs.DROPPING | verbs.RETIRING | verbs.LAPSING | verbs.GONE | _CLOSING
LINK = verbs.LINK_NOUNS | verbs.REQUEST_NOUNS | words("behind dependent reliant reliance courtesy thanks")
FAILING = words("down unavailable unreachable offline fail slow die crash stall")
UNHARMED = words("unaffected carry continue keep still fine regardless restart page")
DOUBT = grammar.NEGATIONS | grammar.NOBODY | words("unaffected unchanged untouched")

# Prepositions.
REACHING = words("to through via against upon into")
APART = words("like unlike than except because without about beside near despite")
