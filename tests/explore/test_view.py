import json
import re
from html import escape

import pytest

import graphmem
from graphmem import Claim
from graphmem._cli.main import main
from graphmem.explore._view import view

HASHING = {"models": {"embedder": "hashing"}}
SENTENCE = "checkout-api depends on ledger-api."
MARKUP = "</script><script>window.ran=1</script><!--<script>\u2028<img src=x.png onerror=window.ran=1> $data ${style}"
MARKUP_NAME = "<img src=x.png onerror=window.ran=1>"


def claim(subject, object, predicate="depends_on", **options):
    types = {"subject_type": "team" if predicate == "owns" else "service", "object_type": "service"}
    return Claim(subject=subject, predicate=predicate, object=object, **types | options)


def fill(client):
    client.remember(SENTENCE, claims=[claim("checkout-api", "ledger-api")], occurred_at="2026-01-10")
    client.remember("The shop.", claims=[claim("shop-web", "checkout-api")], occurred_at="2026-01-10")
    client.remember("Ash has it.", claims=[claim("Team Ash", "ledger-api", "owns")], occurred_at="2026-01-10")
    client.remember("Elm has it.", claims=[claim("Team Elm", "ledger-api", "owns")], occurred_at="2026-03-01")
    return client


def scene_of(html):
    return json.loads(re.search(r'<script id="scene" type="application/json">(.*?)</script>', html)[1])


def shown(picture):
    scene = scene_of(picture.html)
    return {scene["entities"][number]["name"] for number in scene["shown"]}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("viewed")


@pytest.fixture(scope="module")
def shop(store):
    with graphmem.open(store, config=HASHING) as opened:
        yield fill(opened)


@pytest.fixture(scope="module")
def large(shop):
    """2,000 entities: one hub with an owner and 500 callers, and chains behind those."""
    client = shop.with_namespace("large")
    claims = [claim(f"svc-{n}", f"svc-{n - 500}" if n >= 500 else "hub-api") for n in range(1998)]
    client.remember("The catalogue.", claims=[*claims, claim("Team Oak", "hub-api", "owns")])
    client.alias("Fernhill", of="svc-1997")
    return client


def test_it_opens_on_a_neighbourhood_at_a_date(client):
    fill(client).alias("the books", of="ledger-api")
    assert shown(view(client)) == {"shop-web", "checkout-api", "ledger-api", "Team Elm"}
    past = view(client, around="the books", hops=1, as_of="2026-02-01")
    assert shown(past) == {"checkout-api", "ledger-api", "Team Ash"}


def test_an_answer_about_the_past_is_drawn_with_its_dates(shop):
    scene = scene_of(view(shop, highlight=shop.recall("Who owns ledger-api?", as_of="2026-02-01")).html)
    (answer,) = scene["answers"]
    (fact,) = (scene["facts"][number] for number in answer["path"])
    assert scene["entities"][answer["entity"]]["name"] == "Team Ash"
    assert (fact["from"], fact["to"]) == ("2026-01-10", "2026-03-01")
    assert fact["endedBy"]


def test_a_question_with_no_answer_says_why(shop):
    scene = scene_of(view(shop, highlight="Who owns parking-api?").html)
    assert scene["answers"] == []
    assert "parking-api" in scene["note"]


def test_a_hub_is_capped_and_keeps_its_owner(large):
    names = shown(view(large, around="hub-api", hops=1))
    assert len(names) == 13
    assert "Team Oak" in names
    assert len(shown(view(large))) <= 32
    assert len(shown(view(large, highlight=large.impact("hub-api")))) <= 32


def test_a_page_holds_the_part_asked_for_or_says_that_it_was_cut(large, monkeypatch):
    monkeypatch.setattr("graphmem.explore._view.scene.HELD_FACTS", 5)
    picture = view(large, around="svc-1997")
    assert shown(picture) == {"svc-1997", "svc-1497", "svc-997"} and '"svc-1"' not in picture.html
    assert scene_of(view(large).html)["isPartial"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"around": "ledger-apj"}, "ledger-api"),
        ({"around": ["ledger-api"]}, "around must be"),
        ({"hops": 0}, "hops must be"),
        ({"hops": "2"}, "hops must be"),
        ({"highlight": 3}, "highlight must be"),
        ({"as_of": "last week"}, "ISO 8601"),
    ],
)
def test_bad_input_names_the_fix(shop, options, message):
    with pytest.raises(graphmem.GraphmemError, match=message):
        view(shop, **options)


def test_without_the_drawing_library_it_names_the_fix(shop, monkeypatch):
    monkeypatch.setattr("graphmem.explore._view.page.LIBRARY", "absent.js")
    with pytest.raises(graphmem.FailedPreconditionError, match="npm"):
        view(shop)


def test_the_page_is_the_same_each_time_and_keeps_the_licence(shop):
    assert view(shop).html == view(shop).html
    assert "vis.js may be distributed under either license" in view(shop).html


def test_the_command_replaces_only_its_own_files(shop, store, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_MODELS_EMBEDDER", "hashing")
    output = tmp_path / "graph.html"
    command = ["view", "ledger-api", "--question", "Who owns ledger-api?", "--store", str(store), "--output"]
    output.write_text("my own page")
    assert main([*command, str(output)]) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert output.read_text() == "my own page"

    assert main([*command, str(output), "--overwrite"]) == 0
    assert main([*command, str(output), "--as-of", "2026-02-01"]) == 0
    assert str(output) in capsys.readouterr().out
    assert scene_of(output.read_text(encoding="utf-8"))["asOf"] == "2026-02-01"

    assert main([*command, str(tmp_path), "--overwrite"]) == 1
    assert main([*command, str(tmp_path / "absent" / "graph.html")]) == 1
    assert list(tmp_path.iterdir()) == [output]


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page offline. Afterwards, it must have asked for nothing else and reported no error."""
    context, path = browser.new_context(offline=True), tmp_path / "page.html"
    page, requests, errors = context.new_page(), [], []
    context.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))  # a refusal by policy

    def opened(html):
        path.write_bytes(html.encode())
        page.goto(path.as_uri())
        return page

    yield opened
    context.close()
    assert set(requests) == {path.as_uri()}
    assert errors == []


def click(frame, *names):
    """With the mouse: on an entity, or midway along the arrow between two."""
    position = frame.evaluate(
        """async (names) => {
            await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
            const places = names.map((name) => network.getPosition(entities.findIndex((each) => each.name === name)));
            const middle = (axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length;
            return network.canvasToDOM({ x: middle("x"), y: middle("y") });
        }""",
        names,
    )
    frame.locator("canvas").click(position=position)
    return frame.inner_text("#details")


def test_a_click_on_an_arrow_shows_its_sentence_source_and_dates(shop, visit, tmp_path):
    client = shop.with_namespace("ingested")
    (tmp_path / "checkout.md").write_text(f"# Checkout\n\n{SENTENCE}\n")
    client.ingest(tmp_path / "checkout.md", occurred_at="2026-01-10")
    page = visit(view(client, highlight="What breaks if ledger-api goes down?").html)
    assert SENTENCE not in page.inner_text("aside")
    details = click(page, "checkout-api", "ledger-api")
    assert SENTENCE in details
    assert "checkout.md, line 3" in details
    assert "2026-01-10" in details
    assert page.inner_text("#legend").split("\n") == ["service", "path to an answer"]


def test_stored_markup_stays_text(shop, visit):
    client = shop.with_namespace("markup")
    client.remember(MARKUP, source="<b>notes</b>", claims=[claim(MARKUP_NAME, "__proto__")])
    (fact,) = client.facts()
    page = visit(view(client, around=fact.subject, highlight=f"What is {MARKUP}?").html)
    click(page, fact.subject, fact.object)
    assert page.text_content("blockquote") == fact.evidence[0].sentence
    assert "</script>" in page.text_content("blockquote")
    assert page.text_content("cite") == "<b>notes</b>"
    assert "onerror" in click(page, fact.subject)
    page.fill("#search", "<img")
    assert "onerror" in page.inner_text("#matches")
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 3]
    assert "default-src 'none'" in page.get_attribute("meta[http-equiv]", "content")


def test_a_large_graph_is_explored_by_expanding_and_searching(large, visit):
    page = visit(view(large, around="hub-api", hops=1).html)
    assert page.inner_text("#count") == "13 of 502 entities"
    before = page.evaluate("network.getPositions()")
    assert page.reload().ok
    assert page.evaluate("network.getPositions()") == before

    assert "Team Oak owns hub-api" in click(page, "hub-api")
    page.get_by_text("Expand: 12 of 489 hidden").click()
    assert page.inner_text("#count") == "25 of 502 entities"
    assert before.items() <= page.evaluate("network.getPositions()").items()

    page.click("#tidy")
    assert page.inner_text("#count") == "25 of 502 entities"
    assert not before.items() <= page.evaluate("network.getPositions()").items()

    page = visit(view(large).html)
    before = page.evaluate("network.getPositions()")
    page.fill("#search", "fernh")
    page.press("#search", "Enter")
    assert page.inner_text("#details h2") == "svc-1997"
    page.click("#reset")
    assert page.evaluate("network.getPositions()") == before


def test_it_works_in_the_sandbox_of_a_notebook(shop, visit):
    picture = view(shop)
    assert f'sandbox="allow-scripts" title="The graph" srcdoc="{escape(picture.html)}"' in picture._repr_html_()
    page = visit(f'<!doctype html><meta charset="utf-8"><div hidden id="cell">{picture._repr_html_()}</div>')
    page.evaluate("cell.hidden = false")
    assert SENTENCE in click(page.frames[1], "checkout-api", "ledger-api")


def test_an_empty_graph_says_so(shop, visit):
    assert "no facts yet" in visit(view(shop.with_namespace("empty")).html).inner_text("#details")
