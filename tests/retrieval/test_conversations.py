from graphmem import Filter, Observation


def talk(memory, thread, at, *turns):
    memory.remember_many([Observation(text, speaker=who, thread=thread, occurred_at=at) for who, text in turns])


def test_the_named_speaker_comes_first_without_hiding_the_other(memory, found):
    talk(memory, "a", "2025-03-01", ("Tove", "I play the cello."))
    talk(memory, "b", "2025-03-01", ("Ravi", "I play the oboe."))
    assert found("What instrument does Ravi play?")[:2] == ["I play the oboe.", "I play the cello."]
    assert found("what instrument does tove play")[:2] == ["I play the cello.", "I play the oboe."]


def test_a_note_about_a_speaker_is_not_buried_by_their_turns(memory, found):
    talk(memory, "a", "2025-03-01", *(("Ravi", f"I had soup for lunch on day {n}.") for n in range(12)))
    memory.remember("Ravi cannot eat shellfish.")
    assert found("What food must Ravi avoid?")[0] == "Ravi cannot eat shellfish."


def test_an_answer_is_found_through_the_question_before_it(memory, found):
    talk(memory, "a", "2025-03-01", ("Tove", "Hello!"), ("Ravi", "Morning."), ("Ravi", "Long week."))
    talk(memory, "a", "2025-03-01", ("Tove", "What did you call your puppy?"), ("Ravi", "Biscuit, in the end."))
    talk(memory, "b", "2025-04-01", *(("Ravi", f"I will call you back in {n} minutes.") for n in range(2, 9)))
    assert "Biscuit, in the end." in found("What is Ravi's puppy called?", limit=2)


def test_a_neighbouring_turn_outside_the_filter_stays_out(memory, found):
    memory.remember("What did you call your puppy?", speaker="Tove", thread="a", tags=["shared"])
    memory.remember("Biscuit, in the end.", speaker="Ravi", thread="a")
    assert found("What is the puppy called?", filter=Filter(tags=["shared"])) == ["What did you call your puppy?"]


def test_a_date_in_the_question_picks_among_like_turns(memory, found):
    for month, dish in enumerate(("risotto", "goulash", "ramen", "paella"), 1):
        talk(memory, dish, f"2024-0{month}-15", ("Tove", f"I cooked {dish} for dinner."))
    assert "ramen" in found("What did Tove cook in March 2024?")[0]
    assert "risotto" in found("What did Tove cook on 15 January 2024?")[0]


def test_a_date_that_a_turn_implies_counts(memory, found):
    talk(memory, "a", "2024-06-20", ("Tove", "Last month I travelled to Ghent."))
    talk(memory, "b", "2024-08-20", ("Tove", "Last month I travelled to Turku."))
    assert "Ghent" in found("Where did Tove travel in May 2024?")[0]
    assert "Turku" in found("Where did Tove travel in July 2024?")[0]


def test_as_of_prefers_what_had_been_said_by_then(memory, found):
    memory.remember("The standup is held on the terrace.", occurred_at="2024-01-10")
    memory.remember("The standup is held in the cellar.", occurred_at="2024-09-10")
    assert "terrace" in found("Is the standup held in the cellar?", as_of="2024-05-01")[0]


def test_yesterday_counts_from_as_of(memory, found):
    for day, dish in enumerate(("risotto", "goulash", "ramen"), 1):
        talk(memory, dish, f"2024-03-{day}0T12:00", ("Tove", f"I cooked {dish} for dinner."))
    assert "goulash" in found("What did Tove cook yesterday?", as_of="2024-03-21")[0]
