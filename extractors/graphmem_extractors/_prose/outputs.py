"""What the trained reader's outputs stand for. Changing any of this means training it again."""

BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
BASE_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"

WIDEST_NAME = 6  # words
# A span's first output is "no name".
TYPES = (
    "service", "datastore", "topic", "host", "external", "team", "person", "organisation", "place", "incident", "thing",
)  # fmt: skip
RETIRED, SAME_AS = "retired", "same_as"
RELATIONS = (
    "depends_on", "runs_on", "owns", "member_of", "part_of", "works_for", "lives_in", "located_in", "manages",
    "prefers", "dislikes", "allergic_to", "caused", "fixed", RETIRED, SAME_AS,
)  # fmt: skip
NARROWER = ("calls", "reads_from", "writes_to", "publishes_to", "consumes_from", "leads")
STATUSES = ("holds", "moved", "ended", "denied", "unreal")
