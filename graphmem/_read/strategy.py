"""Chooses between traversal, search and both, and says why."""

from graphmem._read.planner import Outcome, Question

STRATEGIES = ("auto", "graph", "semantic", "hybrid")

# Talk about people is far too varied to extract in full, so search must back the graph up.
_PERSONAL = frozenset({"works_for", "lives_in", "located_in", "prefers", "dislikes", "allergic_to", "manages"})


def choose_strategy(asked: str, question: Question, outcome: Outcome | None) -> tuple[str, str]:
    if asked != "auto":
        return asked, f"The caller asked for {asked}. {question.reason}"
    if outcome and outcome.answers:
        paths = [found.path for found in outcome.answers]
        is_guess = bool(question.query and question.query.guessed)
        if all(paths) and not is_guess and not any(edge.predicate in _PERSONAL for path in paths for edge in path):
            return "graph", question.reason
        return "hybrid", f"{question.reason} Search adds what the graph may lack."
    if outcome:
        return "hybrid", f"{question.reason} The graph has no answer, so search runs."
    if question.entities:
        return "hybrid", f"{question.reason} It names known entities, so search also follows their links."
    return "semantic", f"{question.reason} It names no known entity, so vectors and keywords answer."
