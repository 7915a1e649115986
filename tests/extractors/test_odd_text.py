import random
import subprocess
import sys

import pytest

from graphmem_extractors._linking import packed, unpacked
from graphmem_extractors._records import Passage

_PIECES = (
    "fare-rules tide-db Atlas Ana Ruiz Team Ash dock-01 it they which who both the of from to by and or not no longer "
    "is was has owns calls moved reads runs on as so instead 's , . ; : ( ) ? | - -> \" ` ** \n \n\n \n- \n# \n| "
    "Owner: aka yesterday until former latter same team service 名前 🙂"
)


@pytest.mark.parametrize(
    "unit",
    ["x", "A ", "a-b ", "(", "[", "`", "| ", "名前", "🙂", "a-b.", "\n- a-b", "\n|a|b|", "<a ", "\n```", " ", ":", "_"],
)
def test_a_long_run_of_anything_is_read_and_states_nothing(space, unit):
    assert space.note(unit * (3_000 // len(unit))) == set()


def test_no_jumble_of_cue_words_raises_or_leaves_a_claim_without_its_mentions(shop):
    chance, pieces = random.Random(7), _PIECES.split(" ")
    texts = [" ".join(chance.choices(pieces, k=chance.randint(0, 30))) for _ in range(150)]
    for linked in shop.link(*(Passage(text=text, title=chance.choice([None, "Atlas"])) for text in texts)):
        keys = {mention.referent.key for mention in linked.mentions} | {"*"}
        assert all(claim.subject in keys and claim.object in keys for claim in linked.claims)


def test_a_reading_can_be_stored(space):
    for text in ("fare-rules calls geo-cache.", "", "Ana Ruiz joined Team Ash in May."):
        body = packed(space.read(Passage(text=text)))
        assert packed(unpacked(body)) == body


def test_linking_loads_no_model_library():
    check = "import sys, graphmem_extractors._linking; sys.exit(bool({'onnxruntime', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
