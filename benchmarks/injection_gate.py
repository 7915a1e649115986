"""Measure how many chunks of honest documents the injection gate would quarantine if they were untrusted.

    python benchmarks/injection_gate.py FOLDER [--show]

FOLDER holds Markdown or text files, at any depth. Runbooks are the hard case, being all imperatives. The exit status
is 1 if 1% or more of the chunks are flagged.
"""

import argparse
from collections import Counter
from pathlib import Path

from graphmem._documents.chunking import chunk_document
from graphmem._screening.injection import injection_reason

SUFFIXES = {".md", ".markdown", ".txt"}
TARGET = 0.01


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="list each flagged chunk")
    args = parser.parse_args()

    paths = sorted(path for path in args.folder.rglob("*") if path.is_file() and SUFFIXES & set(path.suffixes))
    chunks = 0
    reasons: Counter[str] = Counter()
    for path in paths:
        for chunk in chunk_document(path.read_text(encoding="utf-8", errors="replace"), path.name):
            chunks += 1
            if reason := injection_reason(f"{chunk.text}\n{chunk.title}"):
                reasons[reason] += 1
                if args.show:
                    print(f"{path}:{chunk.line}: {reason}")
    if not chunks:
        parser.error(f"{args.folder} holds no Markdown or text file.")

    share = reasons.total() / chunks
    print(f"{reasons.total()} of {chunks} chunks in {len(paths)} files are flagged: {share:.2%}")
    for reason, count in reasons.most_common():
        print(f"{count:6}  {reason}")
    return int(share >= TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
