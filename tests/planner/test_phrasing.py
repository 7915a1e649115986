import pytest

from graphmem_extractors._vocabulary import BUILT_IN, Predicate, Vocabulary


def cases(table):
    return pytest.mark.parametrize(
        ("question", "expected"),
        [(q.strip(), set(names.split(", "))) for names, asked in table.items() for q in asked.strip().splitlines()],
    )


@cases(
    {
        "Booth": """
            Who owns Projector?
            projector owner
            Please share the owner of Projector.
            Whose is Projector?
            By whom is Projector maintained?
            Projector belongs to which team?
            With which department does responsibility for Projector rest?
            Which team is the owner of the Seating Register?
            who do I talk to about the register
            Projector is down again. Who do I page?
            Which team should get a ticket for Projector?
            Which team is Kofi on?
            Of which team is Kofi Mensah a member?
        """,
        "film-db, Usher": """
            What does Projector depend on?
            Projector's dependencies, please
            List the systems upon which Projector relies.
            What dependencies does Projector have?
        """,
        "BoxOffice": """
            What calls seat-map?
            seat-map dependents
            By which services is seat-map used?
            Which services, if any, have a direct dependency on seat-map?
            Which services have seat-map as a dependency?
            What does rack-2 host?
            what's on rack-2
        """,
        "rack-1": """
            Where does Projector run?
            Where is Projector hosted?
            Which machine hosts Projector?
            On which server is Projector running?
        """,
        "Ines Duarte, Kofi Mensah": "Who is in Booth?\nBooth members\nName the Booth team.",
        "Ines Duarte": "Who leads Booth?\nWho are Kofi's teammates?",
        "Projector, Seating Register": "What is Booth responsible for?\nWhat is Booth the owner of?",
        "Porto": "Where does Yuki live?",
        "Lumen Cinemas": "Who does Yuki work for?\nYuki's employer",
    }
)
def test_one_hop_in_any_phrasing(cinema, question, expected):
    assert cinema.ask(question) == expected


@cases(
    {
        "seat-map, BoxOffice, kiosk-ui": """
            What breaks if show-cache goes down?
            blast radius of show-cache
            show-cache down, what's affected
            Were show-cache to fail, which systems would cease to function?
            What would an outage of show-cache affect?
            What does show-cache take down with it?
            We restart show-cache tonight. What could feel it?
            What can't work without show-cache?
            Everything that depends on show-cache, directly or not
            What is downstream of show-cache?
        """,
        "seat-map": "What is directly affected if show-cache fails?",
        "seat-map, Projector, BoxOffice, kiosk-ui": "rack-1 just died. What stops working?",
        "BoxOffice, seat-map, ticket.sold, Cardwell, Seating Register, show-cache": """
            What does kiosk-ui need, all the way down?
            What could take kiosk-ui down?
            What has to be up for kiosk-ui to work?
            List what kiosk-ui requires, including whatever those things require.
        """,
        "Seating Register, show-cache": "Which datastores does kiosk-ui ultimately rely on?",
    }
)
def test_closure_in_either_direction(cinema, question, expected):
    assert cinema.ask(question) == expected


@cases(
    {
        "Booth": """
            Who owns the database that seat-map writes to?
            Who looks after the database seat-map keeps its bookings in?
            owner of the database written to by seat-map
            seat-map writes to a database. Who owns it?
        """,
        "Ines Duarte, Kofi Mensah": """
            Who is on the team that owns the database that seat-map writes to?
            members of Projector's owning team
        """,
        "rack-1, rack-2": "Which hosts run things that Front of House owns?\nWhere do Yuki's team's services run?",
        "Front of House, Booth": "owners of whatever runs on rack-1\nWhose services are on rack-1?",
        "Front of House": """
            Which teams should I warn before restarting show-cache?
            If show-cache fails, who owns the affected services?
        """,
        "Projector": "What else runs on the same host as seat-map?\nWhich of Booth's services run on rack-1?",
        "seat-map": "Apart from Projector, what runs on rack-1?\nOf the services on rack-1, which use show-cache?",
        "Booth, Concessions": "Who owns Projector and show-cache?",
        "rack-1": "Which hosts do Projector and seat-map both run on?",
        "Booth, Concessions, Front of House": "List all teams",
    }
)
def test_chains_and_conditions_compose(cinema, question, expected):
    assert cinema.ask(question) == expected


@cases(
    {
        "Seating Register": "What does seat-map write to?",
        "show-cache": "What does seat-map read from?\nWhich cache does seat-map use?",
        "loyalty_job": "Who consumes ticket.sold?",
        "BoxOffice, loyalty_job": "Who publishes to or consumes from ticket.sold?",
        "film-db": "What does Projector write to?\nWhich database does Projector squirrel?",
    }
)
def test_a_narrow_verb_takes_its_own_facts_and_plain_dependencies_that_fit(cinema, question, expected):
    assert cinema.ask(question) == expected


@cases(
    {
        "Front of House": """
            Who owns seat-map now?
            Who owned seat-map on 15 August 2026?
            Who took over seat-map from Booth?
            Is seat-map still owned by Booth?
            Is seat-map still Booth's, or who has it now?
        """,
        "Booth": """
            Who owned seat-map in April?
            seat-map owner as of 2026-06-01
            previous owner of seat-map
            Who had seat-map before Front of House took it?
            Before Front of House took over seat-map, who owned it?
            From whom did Front of House inherit seat-map?
            Who owned seat-map after Concessions?
            Who is the next owner of loyalty_job?
            Who will own loyalty_job in December?
        """,
        "Concessions": """
            Who originally owned seat-map?
            Who owned seat-map before Booth?
            Who owned seat-map before March?
            Who owns loyalty_job?
        """,
        "Booth, Concessions": "Who used to own seat-map?",
        "Booth, Front of House": "Who owned seat-map in August?",
        "Booth, Concessions, Front of House": "Who has ever owned seat-map?",
        "Ines Duarte, Kofi Mensah": "Who is on the team that owned seat-map in April?",
        "Tillpoint": "Which vendor did BoxOffice use before Cardwell?\nWhat does BoxOffice no longer depend on?",
    }
)
def test_time_words_choose_among_past_and_future_facts(cinema, question, expected):
    assert cinema.ask(question) == expected


@cases(
    {
        "Booth": """
            Who preceded Front of House as owner of seat-map?
            Who was Front of House's predecessor on seat-map?
            Whom did Front of House replace as the owner of seat-map?
            Who succeeded Concessions as owner of seat-map?
            Front of House owns seat-map. Who preceded them?
            Who preceded Front of House?
        """,
        "Tillpoint": "What did Cardwell replace?\nWhich vendor preceded Cardwell for BoxOffice?",
        "Cardwell": "What replaced Tillpoint?\nWhich vendor was Tillpoint superseded by?",
    }
)
def test_a_predecessor_is_whoever_held_the_same_place(cinema, question, expected):
    assert cinema.ask(question) == expected


@cases(
    {
        "Booth": """
            Which team wrangles Projector?
            Which team is Projector lodged with?
            Which team claims Kofi?
            Who owns the system that rummages in film-db?
        """,
        "seat-map, Projector": "What is camped on rack-1?",
        "BoxOffice": "Which services pester seat-map?",
        "film-db, Usher": "What is Projector bolted onto?",
        "Ines Duarte, Kofi Mensah": "Who could I borrow from Booth?",
        "rack-2": "Where is the system that settles takings through Cardwell hosted?",
    }
)
def test_an_unknown_verb_is_read_from_the_kinds_on_either_side(cinema, question, expected):
    assert cinema.ask(question) == expected


@cases(
    {
        "Booth": "Where does accountability for Projector lie?\nWhich team do I hold to account for Projector?",
        "Projector, Seating Register": "I have joined Booth. What do we own?\nWhat is on Booth's books?",
        "BoxOffice": """
            Which systems have a direct link into seat-map?
            Who are seat-map's clients?
            Dependents of seat-map, not the whole tree
            Cardwell is changing its API. What calls it?
        """,
        "seat-map, BoxOffice, kiosk-ui": """
            What relies on show-cache, even at a great distance?
            If show-cache failed, what would staff lose?
            Which systems have show-cache somewhere in their dependency chain?
        """,
        "film-db, Usher": """
            What could cause Projector to fail?
            What does Projector need to be up?
            What must be running before Projector can start?
        """,
    }
)
def test_formal_and_roundabout_wording(cinema, question, expected):
    assert cinema.ask(question) == expected


def test_facts_outrank_mistaken_types(world):
    facts = """
        Ops, owns, mailer
        Desk, owns, poller
        mailer, runs_on, box-7
        poller, runs_on, box-8
        mailer, calls, poller
        mailer, depends_on, Larder
        poller, depends_on, Larder
    """
    shop = world(facts, {"team": "Ops", "host": "box-7", "service": "Desk, box-8", "external": "mailer"})
    assert shop.ask("Which teams own the systems that use Larder?") == {"Ops", "Desk"}
    assert shop.ask("Which hosts run the services that use Larder?") == {"box-7", "box-8"}
    assert shop.ask("Which databases does mailer use?") == {"Larder"}


def test_as_of_stands_in_for_now(cinema):
    assert cinema.ask("Who owns seat-map?", as_of=cinema.now.replace(month=2)) == {"Concessions"}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Does kiosk-ui depend on show-cache?", {"show-cache"}),
        ("Does kiosk-ui directly depend on show-cache?", set()),
        ("Does show-cache depend on kiosk-ui?", set()),
        ("Is Kofi on the team that owns Projector?", {"Projector"}),
        ("How are Kofi and rack-1 connected?", {"rack-1"}),
    ],
)
def test_a_question_about_two_entities_answers_the_second(cinema, question, expected):
    assert cinema.ask(question) == expected


def test_a_name_may_be_a_word_of_the_grammar(world):
    shop = world("Lead, calls, Impact\nSupport, owns, Lead\nOps, owns, warehouse", {"team": "Support, Ops"})
    assert shop.ask("What does Lead call?") == {"Impact"}
    assert shop.ask("What does Support own?") == {"Lead"}
    assert shop.ask("who owns the warehouse") == {"Ops"}


@pytest.mark.parametrize("types", [{}, {"service": "Ops", "team": "mailer", "datastore": "box-7"}])
def test_edges_settle_a_vague_verb_when_types_are_missing_or_wrong(world, types):
    shop = world("Ops, owns, mailer\nmailer, runs_on, box-7", types)
    assert shop.ask("Who runs mailer?") == {"Ops"}
    assert shop.ask("What does box-7 run?") == {"mailer"}
    assert shop.ask("What does Ops run?") == {"mailer"}


def test_a_users_own_predicates_and_types_can_be_asked_about(world):
    predicates = {p.name: p for p in (*BUILT_IN, Predicate("backs_up", phrases=("backs up",)))}
    vocabulary = Vocabulary(predicates=predicates, type_words={"robot": ("tape robot",)})
    shop = world("Otto, backs_up, film-db\nOps, owns, Otto", {"robot": "Otto"}, vocabulary=vocabulary)
    assert shop.ask("What does Otto back up?") == {"film-db"}
    assert shop.ask("What is film-db backed up by?") == {"Otto"}
    assert shop.ask("Who owns the tape robot that backs up film-db?") == {"Ops"}
