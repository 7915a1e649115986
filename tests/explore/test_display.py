import subprocess
import sys
from dataclasses import replace

import pytest
from lxml import html

import graphmem
from graphmem import Answer, Claim, IngestedFile, IngestReport, Plan, Recall

SENTENCE = "checkout-api depends on ledger-api."
MARKUP = r"<script>alert(1)</script><!-- costs $5 or $6, \(x\) &amp; </table>"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with graphmem.open(tmp_path_factory.mktemp("displayed"), config={"models": {"embedder": "hashing"}}) as opened:
        claim = Claim(subject="checkout-api", predicate="depends_on", object="ledger-api")
        opened.remember(SENTENCE, claims=[claim], source="checkout.md", occurred_at="2026-01-10")
        yield opened


def words(result):
    return html.fromstring(result._repr_html_()).text_content()


def test_a_recall_shows_its_plan_answers_paths_and_hits(shop):
    result = shop.recall("What depends on ledger-api?")
    for expected in ("Plan: graph", result.plan.why, *result.plan.steps, "since 2026-01-10", "checkout.md", "1 hit"):
        assert expected in words(result)
    assert SENTENCE in words(replace(result, hits=()))
    assert SENTENCE in words(replace(result, answers=()))


def test_a_recall_with_no_answer_says_why(shop):
    result = shop.impact("ledger-apj")
    assert result.note in words(result)


def test_status_shows_its_counts(shop):
    assert "Facts1" in words(shop.admin.status())


def test_stored_text_is_neither_markup_nor_maths(shop):
    client = shop.with_namespace("markup")
    claim = Claim(subject="<img src=x>", predicate="depends_on", object="pay-api")
    stored = client.remember(MARKUP, claims=[claim], source=MARKUP)
    impact, hits = client.impact("pay-api"), client.recall("costs", strategy="semantic", explain=True)
    report = IngestReport(skipped=(IngestedFile(source=MARKUP, reason=MARKUP),), warnings=(MARKUP,))
    results = [impact, *impact.answers, hits, *hits.hits, *client.facts(), client.get(stored.id), report]
    for result in [*results, client.traverse("pay-api", direction="in")]:
        tree = html.fromstring(result._repr_html_())
        assert MARKUP in tree.text_content()
        assert not tree.xpath("//script | //img | //comment()")
        # MathJax looks for its delimiters within one run of text.
        assert all(run in ("$", "\\") for run in tree.itertext() if "$" in run or "\\" in run)


def test_a_huge_result_is_cut_and_says_so(shop):
    (fact,) = shop.facts()
    long = replace(fact, evidence=(replace(fact.evidence[0], sentence="word " * 100_000),))
    answers = (Answer(entity="checkout-api", type="service", path=(long,) * 50),) * 5_000
    result = Recall(plan=Plan(strategy="graph", why=""), answers=answers)
    assert len(result._repr_html_()) < 100_000
    assert "and 4,980 more" in words(result)
    assert "and 44 more" in words(result)


def test_importing_graphmem_does_not_load_the_display():
    code = "import sys, graphmem; print([m for m in sys.modules if m.startswith('graphmem._rendering.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
