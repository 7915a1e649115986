"""What the local reader adds to ingestion: a folder's chunks stored with it, against the same with `claims=[]`."""

import argparse
import tempfile
import time
from pathlib import Path

import graphmem


def seconds_to_ingest(folder: Path, client: graphmem.Client) -> float:
    started = time.perf_counter()
    client.ingest(folder)
    client.recall("the first answer", strategy="semantic")
    return time.perf_counter() - started


def seconds_to_embed(chunks: list[graphmem.Memory], client: graphmem.Client) -> float:
    started = time.perf_counter()
    client.remember_many(
        graphmem.Observation(each.text, title=" > ".join(each.headings) or each.title, claims=[]) for each in chunks
    )
    client.recall("the first answer", strategy="semantic")
    return time.perf_counter() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with tempfile.TemporaryDirectory() as scratch, graphmem.open(scratch) as store:
        warm = store.with_namespace("warm")
        warm.remember("fare-rules calls geo-cache.")
        warm.recall("What calls geo-cache?", strategy="hybrid")
        whole = seconds_to_ingest(parser.parse_args().folder, store)
        stored = list(store.memories())
        floor = seconds_to_embed(stored, store.with_namespace("floor"))
    print(f"{len(stored):,} chunks: {whole:.1f} s, against {floor:.1f} s to embed and index ({whole / floor:.2f}x)")
