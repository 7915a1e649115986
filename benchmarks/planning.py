"""Times `plan` in a namespace with 200 predicates, against one with 10."""

import itertools
import random
import statistics
import tempfile
import time

import graphmem
from graphmem import Claim, Client, Observation

VERBS = ["built", "bought", "cleaned", "drew", "fed", "found", "funded", "grew", "hired", "inspected", "judged", "lent"]
VERBS += ["moved", "named", "opened", "painted", "repaired", "sold", "taught", "wrote"]
ENDINGS = ("", "_for", "_with", "_at", "_near", "_under", "_after", "_before", "_beside", "_from")
TYPES = ("person", "firm", "boat", "room", "book", "tool", "town", "animal", "machine", "garden", "school", "bridge")
QUESTIONS = ("What has {name} {verb}?", "Who {verb} the things that {name} {other}?", "How many did {name} {verb}?")


def filled(client: Client, predicates: int) -> list[str]:
    """States 2,000 facts, and returns questions about them."""
    chance = random.Random(0)
    names = [verb + ending for ending, verb in itertools.product(ENDINGS, VERBS)][:predicates]
    ends = {name: chance.choices(TYPES, k=2) for name in names}
    claims = [
        Claim(subject=f"{a}-{n % 40}", predicate=name, object=f"{b}-{40 + n % 47}", subject_type=a, object_type=b)
        for n, name in zip(range(2_000), itertools.cycle(names))
        for a, b in [ends[name]]
    ]
    client.remember_many(Observation(f"Row {n}.", claims=claims[n::100]) for n in range(100))
    return [
        question.format(name=claim.subject, verb=claim.predicate.replace("_", " "), other=chance.choice(VERBS))
        for claim, question in zip(chance.sample(claims, 300), itertools.cycle(QUESTIONS))
    ]


def median_ms(client: Client, questions: list[str]) -> float:
    seconds = []
    for question in questions * 2:  # the first pass builds the graph, and is not counted
        started = time.perf_counter()
        client.plan(question)
        seconds.append(time.perf_counter() - started)
    return 1_000 * statistics.median(seconds[len(questions) :])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, graphmem.open(folder) as store:
        spaces = {size: store.with_namespace(f"with-{size}") for size in (10, 200)}
        few, many = (median_ms(client, filled(client, size)) for size, client in spaces.items())
    print(f"Median: {few:.1f} ms with 10 predicates, and {many:.1f} ms with 200 ({many / few:.1f}x)")
