import pytest

import graphmem
from graphmem import Observation
from graphmem._cli.main import main


@pytest.mark.parametrize(
    ("word", "texts"),
    [
        ("数据库", ["明天早上我们升级数据库的版本。", "今天下午的会议取消了。"]),
        ("請求書", ["来週までに請求書を送ってください。", "電車は十時に駅を出ます。"]),
        ("ฐานข้อมูล", ["พรุ่งนี้เราจะสำรองฐานข้อมูลทั้งหมด", "วันนี้อากาศร้อนมากที่กรุงเทพ"]),
    ],
)
def test_the_default_finds_a_word_of_a_script_without_spaces(client, word, texts):
    client.remember_many(map(Observation, reversed(texts)))
    assert client.recall(word).hits[0].memory.text == texts[0]


@pytest.mark.parametrize(
    "text",
    [
        "fare-rules hängt nicht mehr von geo-cache ab.",
        "fare-rules no depende de geo-cache, sino al revés.",
        "fare-rules n'utilise jamais geo-cache.",
        "fare-rules больше не использует geo-cache.",
        "fare-rules 不再依赖 geo-cache。",
        "Ich wohne nicht in Berlin.",
    ],
)
def test_text_that_the_reader_cannot_read_makes_no_facts(client, text):
    client.remember(text, speaker="user")
    assert not list(client.facts(history=True))


def test_one_setting_and_one_command_move_a_store_to_another_language(tmp_path, monkeypatch):
    texts = ["Die Rechnungen werden freitags verschickt.", "Mein Hund schläft im Garten.", "Der Zug fährt um zehn."]
    with graphmem.open(tmp_path) as memory:
        memory.remember_many(map(Observation, texts))
    monkeypatch.setenv("GRAPHMEM_MODELS_LANGUAGE", "german")
    with pytest.raises(graphmem.FailedPreconditionError, match="reembed"):
        graphmem.open(tmp_path)
    assert main(["reembed", "--store", str(tmp_path)]) == 0
    with graphmem.open(tmp_path) as memory:
        assert memory.recall("Where does the dog sleep?").hits[0].memory.text == texts[1]
        best = memory.recall("Rechnung", explain=True).hits[0]
        assert best.memory.text == texts[0] and best.signals["keywords"] > 0
