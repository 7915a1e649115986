"""Function words, and the cues of mood and time."""

from graphmem_extractors._lexicon.tables import words

DETERMINERS = words("a an the this that these those each every any some no our my your its their his her another")
DEFINITE = words("the this that these those our both")
PREPOSITIONS = words("""
    about above across after against along alongside among around as at atop before behind below beside besides between
    by despite during except for from in inside into like near of off on onto out outside over past per since than
    through throughout to toward towards under unlike until upon via with within without
""")
PRONOUNS = words("i me we us you he him she her it they them this that these those both which who whom")
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | PRONOUNS
    | words("""
    and or but nor so yet if unless when whenever while whilst because although though once whether where what why how
    whose whatever whoever however therefore also then there here now today tomorrow yesterday tonight not never yes ok
    okay oh hey hi hello thanks thank please sorry wow yeah yep nope is are was were be been being am do does did has
    have had will would shall should can could may might must ca wo let all most many much more less few several none
    neither either nobody nothing everyone everybody everything someone somebody something anyone anybody anything one
    two three four five six seven eight nine ten only just still even again always often sometimes otherwise instead
    meanwhile such other others same very too up down back ours mine yours theirs fyi btw psa nb ps imo asap eod tbd tbc
    rip icymi iirc afaik todo wip etc e.g i.e vs aka n/a w.e.f am pm
""")
)
SUBORDINATORS = words("""
    although though because since until when whenever while once if unless before after whether whereas
""")
SETTING = words("when whenever where although though because")  # what these open hedges no main clause
CALENDAR = words("""
    january february march april may june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri
    sat sun mondays tuesdays wednesdays thursdays fridays saturdays sundays q1 q2 q3 q4 h1 h2 utc gmt bst cet cest est
    edt pst pdt et pt
""")
ABBREVIATIONS = words("mr mrs ms dr prof st jr sr vs e.g i.e a.k.a w.e.f eff approx incl cf fig dept mt")
# Function words that can begin a name: "Back Office".
NAME_OPENERS = words("IT Back Inside Outside Down Up")
HONORIFICS = words("mr mrs ms miss mx dr prof professor sir dame")
NAME_PARTICLES = words("van von der den de del della di da dos du la le al el bin ibn ter & ap")
# "Bank of England" is one name, but "Ana Ruiz of Billing" is two.
TAKES_OF = words("""
    university college institute academy school bank department ministry office board council museum church house order
    society republic kingdom state states city county duke duchess earl count countess king queen prince princess lord
    bishop battle treaty siege war isle gulf bay sea port league union court bureau hall
""")
NUMBERED = words("""
    rack hall room cage node site zone cluster host server building floor line cell pod gate bay unit team squad crew
    service system app database
""")

# Parts that make a hyphenated word ordinary English: "read-only", "follow-up", "non-zero".
COMPOUND_STARTS = words("""
    non re co well so on off in out up long short high low one two three four five six seven eight nine ten per ex half
    third
""")
PREFIXES = words("auto pre post multi cross self sub anti")
COMPOUND_ENDS = words("""
    only up ups off offs in ins out outs on over down free like wide time term specific aware safe end party day week
    month year hour minute second hoc facing level friendly date hand premises prem critical side mail based owned
    managed related ons print style size sized scale quality grade way wise looking running going moving driven ready
""")

# Whatever follows one of these in a sentence is a plan, a wish or a report that the writer does not vouch for.
HEDGES = words("""
    plan propose proposal suggest suggestion consider idea want wish hope intend intention aim evaluate explore
    investigate discuss discussion debate float pitch mull ponder wonder imagine suppose assume assumption suspect think
    believe guess rumour rumor allege misconception myth recommend recommendation reject decline veto refuse maybe
    perhaps possibly probably hopefully ideally potentially supposedly allegedly tentatively eventually someday whether
    option variant alternative suspicion question roadmap draft prototype spike poc hypothetically theory todo tempt
    mistakenly wrongly incorrectly postpone defer shelve abandon belief possibility assertion assert allegation
    aspiration aspire notion impression speculate speculation hearsay gossip misapprehension contend contention reckon
    presume envisage contemplate moot threaten itch dream fancy lobby figure toy
""")
# These are everyday business words too, so they hedge only as verbs before "that" or "to".
HEDGES_BEFORE_CLAUSE = words("claim offer volunteer expect try attempt like prefer need hear insist swear fear worry")
UNNAMED = words("somebody someone people everyone everybody")
HEARSAY = words("report say claim allege tell")
# "Is due to move" and "has agreed to own" are facts only with a date.
INTENDING = words("go agree decide schedule set slate be have")
# These undo a statement wherever in its sentence they stand, or at the start of the next.
RETRACTIONS = words("""
    vetoed shelved postponed abandoned undecided unconfirmed untrue eventually someday
    hopefully tbd tbc red_herring not_true not_the_case decided_against some_day one_day not_yet not_decided no_decision
    nothing_decided not_approved called_off on_hold never_happened was_wrong is_wrong false_alarm no_such
    nothing_was_agreed nothing_agreed under_consideration under_discussion being_considered being_discussed turned_down
    not_accepted shot_down no_date without_foundation not_happening on_ice just_an_idea
""")
MODALS = words("would could might may should must ought 'd")
FUTURE = words("will shall 'll wo")
CONDITIONS = words("if unless whether assuming suppose")
NEGATIONS = words("not n't never neither nor")
NOBODY = words("nobody nothing none no-one neither no")
FORMERLY = words("formerly previously originally historically once initially")
STOPPING = words("stop cease quit discontinue finish give_up leave_off")
NOW = words("now since today again henceforth nowadays back instead")
# After one of these, a note that says where a system is tells of its move there.
MOVED = words("""
    reverse reversed revert reverted undone undid rollback rolled move moved migration migrated cutover switchover
    relocation relocated rebuilt off goodbye
""")
ALSO = words("also too additionally additional addition well both second replica copy standby extra top")
# A clause about cover for a while says nothing of ownership or membership.
COVER = words("""
    pager on-call oncall rota rotation cover shift duty standby babysit shadow escalation while temporarily
""")
# What follows one of these closely is what came before a change.
SUCCEEDING = words("instead rather succession succeeding replacing formerly previously leaving vacating lieu")
STARTING = words("since from effective eff starting beginning commencing of")
NOT_WHEN = words("every each before for")
# A note that denies one of these corrects the record. "Does not write to" leaves room for reading.
PLAINLY_DENIED = words("own depend use call run belong talk touch rely")
LATER = words("soon later next future eventually once instead year quarter month phase")
UNTIL = words("until till through")
# Sections that hold options and intentions.
SPECULATIVE_HEADINGS = words("""
    option options alternative alternatives proposal proposals proposed future roadmap ideas wishlist rejected plan
    plans planned considered questions todo draft example examples misconceptions myths
""")
