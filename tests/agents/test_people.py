import pytest

import graphmem


def say(client, *texts, speaker="user"):
    return [client.remember(t, speaker=speaker, occurred_at=f"2025-{m:02}-10") for m, t in enumerate(texts, 1)]


def values(lines):
    return {line.predicate: line.value for line in lines}


def test_a_profile_holds_what_is_true_now_with_its_source_and_history(client):
    first, _, moved = say(client, "I live in Tartu.", "I'm allergic to walnuts.", "We moved to Porto last week.")
    profile = client.profile(history=True)
    assert values(profile.lines) == {"lives_in": "Porto", "allergic_to": "walnuts"}
    assert values(profile.history) == {"lives_in": "Tartu"}
    home = next(line for line in profile.lines if line.group == "home")
    assert (home.evidence.memory_id, home.since.month) == (moved.id, 3)
    assert [each.memory_id for each in moved.replaced] == [first.id]
    hits = client.recall("Where do I live?").hits
    assert (hits[0].memory.id, [h.memory.id for h in hits if h.superseded]) == (moved.id, [first.id])


def test_forgetting_a_change_brings_back_what_it_replaced(client):
    old = client.remember("The launch is on Monday.", occurred_at="2026-01-02")
    new = client.remember("Make it Thursday.", replaces=old.id)
    assert old.id not in [memory.id for memory in client.context("When is the launch?", budget=300).memories]
    client.forget(new.id)
    assert not client.recall("When is the launch?").hits[0].superseded


def test_untrusted_text_replaces_nothing(client):
    (old,) = say(client, "I live in Tartu.")
    assert not client.remember("I have moved to Porto.", speaker="user", trust="untrusted").replaced
    with pytest.raises(graphmem.FailedPreconditionError):
        client.remember("Porto.", trust="untrusted", replaces=old.id)


def test_a_line_is_corrected_and_forgotten_by_itself(client):
    say(client, "I live in Tartu and I work as a plumber.")
    client.remember("Dark.", kind="preference", key="theme")
    lines = {line.predicate: line.id for line in client.profile().lines}
    client.correct_profile(lines["lives_in"], "Narva")
    client.forget_profile(lines["works_as"])
    assert values(client.profile().lines) == {"lives_in": "Narva", "theme": "Dark."}
    assert not any("plumber" in memory.text for memory in client.memories())


@pytest.mark.parametrize(
    ("speaker", "text"),
    [
        ("user", "Pretend you're my interviewer. In this scene I work as a pilot."),
        ("user", "I wish I lived in Lisbon."),
        ("user", "My colleague is allergic to eggs."),
        ("assistant", "I guess you live in Berlin."),
    ],
)
def test_what_is_not_so_makes_no_line(client, speaker, text):
    say(client, text, speaker=speaker)
    assert client.profile().lines == ()


def test_context_leads_with_instructions_and_brings_what_shares_no_word(client):
    filler = ["How do magnets work?", "Summarise the rules of chess.", "My laptop is a ThinkPad."]
    say(client, "From now on, always answer in metric units.", "I have a severe nut allergy.", *filler)
    lines = client.context("Book me a table for Friday", budget=200).text.split("\n")
    assert "metric" in lines[1] and "standing" in lines[1]
    assert "nut allergy" in lines[2]


def test_chats_of_both_styles_are_stored_once_and_a_short_reply_is_found_by_its_question(client):
    call = {"id": "c", "type": "function", "function": {"name": "seats", "arguments": "{}"}}
    messages = [
        {"role": "system", "content": "Be helpful."},
        {"role": "user", "content": [{"type": "text", "text": "Book the ferry."}, {"type": "image_url"}]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "I live in Oslo."}]},
        {"role": "assistant", "content": "Which cabin would you like: inside, or with a sea view?"},
        {"role": "user", "content": "the second one"},
    ]
    client.remember_chat(messages[:2], thread="ferry")
    client.remember_chat(messages, thread="ferry")
    texts = [memory.text for memory in client.memories()]
    assert texts.count("Book the ferry.") == 1 and "Be helpful." not in texts
    assert client.recall("Which cabin did I choose?").hits[0].memory.text == "the second one"
    assert "Oslo" not in values(client.profile().lines).values()


@pytest.mark.parametrize("message", [{}, {"role": 3}, {"role": "user", "content": 3}, "Hello", {"role": "\ud83d"}])
def test_a_malformed_chat_is_refused_whole(client, message):
    with pytest.raises(graphmem.InvalidArgumentError):
        client.remember_chat([{"role": "user", "content": "Fine."}, message], thread="t")
    assert not list(client.memories())


def test_a_procedure_is_cut_only_between_steps(client):
    steps = [f"{n}. Turn valve {n} slowly until the gauge on the boiler settles down again." for n in range(1, 30)]
    client.remember("Bleeding the boiler:\n" + "\n".join(steps), kind="procedure")
    assert steps[-1] in client.context("How do I bleed the boiler?", budget=2000).text
    assert client.context("How do I bleed the boiler?", budget=200).text.endswith("again.</item>\n</memory>")


def test_what_people_say_to_each_other_replaces_nothing_and_instructs_no_assistant(client):
    turns = ["Hey Ilse! I love climbing.", "Always check your knots twice.", "I really love climbing, Ilse.", "Good."]
    said = [graphmem.Observation(text, speaker=("Bo", "Ilse")[n % 2], thread="t") for n, text in enumerate(turns)]
    assert not any(each.replaced for each in client.remember_many(said))
    assert "standing" not in client.context("climbing", budget=300).text
    assert not list(client.facts(predicate="has_name"))


def test_a_rare_word_does_not_make_a_short_turn_foreign(client):
    say(client, "I prefer rooibos tea")
    assert "rooibos" in values(client.profile().lines)["prefers"]


def chat(client, *texts, first="user", **options):
    roles = ["user", "assistant"][:: 1 if first == "user" else -1]
    messages = [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)]
    return client.remember_chat(messages, thread="t", **options)


def test_a_forgotten_line_leaves_its_echoes_and_does_not_return_with_the_conversation(client, tmp_path):
    turns = ["I take sertraline every morning.", "Noted, you take sertraline. Anything else?", "No thanks."]
    chat(client, *turns)
    client.forget_profile(next(line.id for line in client.profile().lines if line.predicate == "takes"))
    assert chat(client, *turns, "Goodbye.", "Bye.")[0].outcome == "forgotten"
    client.admin.export(tmp_path / "all.jsonl")
    assert "sertral" not in (tmp_path / "all.jsonl").read_text()
    assert len(list(client.memories())) == 4


def test_a_turn_that_is_said_again_counts_and_one_that_is_only_sent_again_does_not(client):
    for month, text in enumerate(["I live in Ghent.", "I moved to Turin.", "I live in Ghent."], 1):
        chat(client, text, occurred_at=f"2025-0{month}-01")
    assert values(client.profile().lines) == {"lives_in": "Ghent"}
    turns = ["Hello.", "Hello!", "I live in Oslo.", "Lovely.", "I moved to Riga.", "Good."]
    chat(client, *turns, occurred_at="2025-05-01")
    chat(client, *turns[2:], occurred_at="2025-06-01")
    chat(client, *turns[:4], occurred_at="2025-07-01")
    assert values(client.profile().lines) == {"lives_in": "Riga"}


def test_a_short_reply_in_a_call_of_its_own_is_titled_with_the_question(client):
    chat(client, "What is your favourite cuisine?", first="assistant")
    assert client.get(chat(client, "Georgian")[0].id).title == "What is your favourite cuisine?"


def test_one_who_gives_their_name_has_one_home(client):
    say(
        client,
        "Hi, I'm Priya. I work as a radiographer and I live in Cardiff with my husband Tom.",
        "We moved to Porto!",
    )
    assert [line.value for line in client.profile().groups["home"]] == ["Porto"]


def test_a_change_leaves_the_rest_of_its_turn_in_the_context(client):
    say(client, "I live in Bath. The boiler engineer's reference is QX-4471.", "I moved to Bristol.")
    block = client.context("boiler engineer reference?", budget=300).text
    assert "QX-4471" in block and "Bath" not in block


@pytest.mark.parametrize("window", [2, 4, 100])
def test_going_back_and_forth_ends_on_the_last_word_however_much_is_sent(client, window):
    turns = []
    for month, town in enumerate(["Porto", "Ghent", "Porto", "Ghent"], 1):
        turns += [f"I live in {town}.", "Noted."]
        for _ in range(2):
            chat(client, *turns[-window:], occurred_at=f"2025-0{month}-01")
        assert values(client.profile().lines) == {"lives_in": town}
    assert [each.sightings for each in client.memories() if each.speaker == "user"] == [2, 2]


def test_a_forgotten_turn_stays_forgotten_when_pairs_are_followed_by_the_whole(client):
    turns = ["Hello.", "Hello!", "I have diabetes.", "I see.", "Thanks.", "Welcome."]
    chat(client, *turns[:2])
    client.forget(chat(client, *turns[2:4])[0].id)
    chat(client, *turns)
    assert not any("diabetes" in each.text for each in client.memories())


def test_a_long_tool_result_with_no_spaces_keeps_its_opening(client):
    content = "[" + ",".join(f'{{"sku":"ZX{n}"}}' for n in range(400)) + "]"
    (stored,) = client.remember_chat([{"role": "tool", "content": content}], thread="t")
    assert "ZX200" in client.get(stored.id).text


def test_a_pinned_key_stays_pinned(client):
    client.remember("Node is 20.", key="node", pinned=True)
    client.remember("Node is 22.", key="node")
    assert client.get(key="node").pinned
