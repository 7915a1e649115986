import numpy as np
import pytest

import graphmem
from graphmem._models.embedder import OnnxEmbedder, load_embedder
from graphmem._models.hub import hub_file
from graphmem._models.revisions import ONNX_EXPORT
from graphmem._models.sentence_embedder import SentenceTransformerEmbedder
from graphmem._settings.schema import DEFAULT_EMBEDDER, ModelSettings


def test_the_two_runtimes_agree():
    texts = ["Who owns geo-cache?", "Le café ferme à midi. 東京 🙂", "x", "A long runbook step, again. " * 100]
    onnx, torch = load_embedder(ModelSettings()), SentenceTransformerEmbedder(DEFAULT_EMBEDDER, None, "cpu")
    assert isinstance(onnx, OnnxEmbedder) and onnx.window == torch.window
    assert np.sum(onnx.embed(texts) * torch.embed(texts), axis=1) == pytest.approx(1, abs=1e-4)
    assert onnx.token_starts(texts[1]) == torch.token_starts(texts[1])


def test_a_changed_embedder_is_refused_by_name(embedded, folder):
    embedded.remember("A note.", claims=[])
    embedded.close()
    with pytest.raises(graphmem.FailedPreconditionError, match=r"all-MiniLM-L6-v2.*other/model"):
        graphmem.open(folder, config={"models": {"embedder": "other/model"}})
    with graphmem.open(folder, config={"models": {"embedder": "all-MiniLM-L6-v2"}}) as reopened:
        assert reopened.recall("note").hits


def test_a_store_without_text_takes_any_embedder(embedded, folder):
    embedded.close()
    with graphmem.open(folder, config={"models": {"embedder": "other/model"}}) as reopened:
        assert reopened.admin.status().embedder == "other/model"


def test_a_failing_embedder_stores_nothing_and_a_retry_stores_everything(embedded, monkeypatch):
    batch = [graphmem.Observation(f"Note {n}.", claims=[]) for n in range(10)]
    with monkeypatch.context() as broken:
        broken.delattr(OnnxEmbedder, "embed")
        with pytest.raises(graphmem.UnavailableError, match="nothing in this batch was stored"):
            embedded.remember_many(batch)
    assert [result.outcome for result in embedded.remember_many(batch)] == ["stored"] * 10


def test_telemetry_is_off_as_each_library_loads_and_the_process_is_left_as_it_was(python, folder, monkeypatch):
    for name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
        monkeypatch.delenv(name, raising=False)
    script = """
import csv, gc, os, sys, graphmem
wanted, seen = {"onnxruntime": "ORT_DISABLE_TELEMETRY", "huggingface_hub": "HF_HUB_DISABLE_TELEMETRY"}, {}
sys.addaudithook(lambda e, a: e == "import" and a[0] in wanted and seen.setdefault(a[0], os.getenv(wanted[a[0]])))
state = lambda: (dict(os.environ), gc.get_threshold(), gc.get_freeze_count(), gc.isenabled(), csv.field_size_limit())
before = state()
with graphmem.open(sys.argv[1]) as client:
    client.remember("The kiosk calls seat-map.")
    client.recall("kiosk")
print(*seen.values(), state() != before)
"""
    assert python(script, folder).stdout.readline().split() == ["1", "1", "False"]


def static_model(folder, seed, **options):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.models import StaticEmbedding
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(hub_file(*ONNX_EXPORT, "tokenizer.json")))
    weights = np.random.default_rng(seed).normal(size=(tokenizer.get_vocab_size(), 64)).astype(np.float32)
    SentenceTransformer(modules=[StaticEmbedding(tokenizer, weights)], **options).save(str(folder))
    return str(folder)


def test_a_static_embedder_works_and_a_change_of_its_weights_is_refused(tmp_path, folder):
    config = {"models": {"embedder": static_model(tmp_path / "static", 0)}}
    with graphmem.open(folder, config=config) as client:
        client.remember_many([graphmem.Observation(text, claims=[]) for text in ("The kiln is hot.", "Buy more clay.")])
        assert client.recall("more clay").hits[0].memory.text == "Buy more clay."
    static_model(tmp_path / "static", 1)
    with pytest.raises(graphmem.FailedPreconditionError, match="another revision"):
        graphmem.open(folder, config=config)


@pytest.mark.parametrize(("name", "prompts"), [("e5-tiny", {}), ("own", {"query": "query: ", "document": "passage: "})])
def test_an_embedder_gets_its_query_and_passage_prompts(tmp_path, name, prompts):
    plain = SentenceTransformerEmbedder(static_model(tmp_path / "plain", 0), None, "cpu")
    prompted = SentenceTransformerEmbedder(static_model(tmp_path / name, 0, prompts=prompts), None, "cpu")
    assert np.allclose(prompted.embed(["clay"], as_questions=True), plain.embed(["query: clay"]))
    assert np.allclose(prompted.embed(["clay"]), plain.embed(["passage: clay"]))
