"""The words for relations.

Phrases are separated by commas; `a|b` is either word and `a?` is optional. A key lists the senses, likeliest first:
"owns" reads subject to object, and "~owns" the other way. After a colon comes what else the words imply.
"""

# The first word is inflected, and "<participle> by" is added as the passive.
VERBS = {
    "depends_on": """depend on|upon?, rely on|upon?, use, utilise, utilize, need, require, lean on|upon?, draw on|upon,
        access, talk to|with?, speak to|with, communicate with, connect to|with?, integrate with, interact with,
        interface with, hook into, plug into, point at|to, reach out? to, make use of, count on, hinge on, stand on,
        build on, hang off, sit on top of, wire to|into, leverage, employ, consult, hammer, go through, chat to|with,
        import, have|take a|any? dependency|dependencies|dependence|reliance on|upon, place reliance on|upon,
        rest on|upon, need|require to work|function|operate|start|run,
        need|require in order to work|function|operate|start|run, need to do its job,
        authenticate with|against|via|through, pull in, have recourse to, front, interrogate,
        have|hold|open a? connection|connections to, wire|hook|link up to|with, attach to, hook to, work off,
        run off|against, feed off|on, live off, hang on, bank on, piggyback on, reference, delegate to, go to,
        avail itself|themselves of, ride on, dip into, tap into?, sit above|atop|over, plumb into, reach for|into,
        exchange data|messages with, make direct|any? use of, fire|throw requests|queries|traffic at|to, hook into|onto,
        depend from, rely from, connect into, make a|any? connection|connections to|with""",
    "runs_on <impact>": "spread",
    "depends_on <impact>": "hit, reach, touch",
    "depends_on:former": "stop using|calling|reading|needing, stop depending|relying on",
    "~depends_on": """power, underpin, back, sit under|underneath|beneath|below, prop up,
        lie under|underneath|beneath|below, hold up, sustain""",
    "~depends_on ~runs_on": "serve",
    "calls": """call into|on|upon|to?, call out to, invoke, ping, make|send a|any? call|calls|requests|request to?,
        send traffic to, route to, proxy to, forward to""",
    "reads_from": """read from?, read|get|pull|fetch|take|draw|load its|their? data from, query, fetch from?, pull from,
        draw from, look up? in, load from, poll, select from""",
    "writes_to": """write to|into|in?, write|store|keep|save|persist|put|send|hold its|their? data|state|records to|in?,
        store in?, persist to|in?, save to|in, insert into, upload to, populate, log to,
        send|push|pass|write|hand it|them|data on? to""",
    "publishes_to": """publish to|on|onto|into?, produce to|on|onto?, emit to|on?, push to|onto|into, post to, send to,
        publish|emit|send|produce|push events|messages to|on?, enqueue to|on?""",
    "consumes_from": "consume from|off?, subscribe to?, listen to|on|for?, ingest from?, receive from, drain",
    "writes_to ~depends_on": "feed into?, supply",
    "owns": """own, maintain, look after, take care of, care for, steward, administer, oversee, babysit, mind, curate,
        have|hold|bear|carry|take the? ownership|responsibility|accountability|custody|charge of|for|over?, answer for,
        tend, possess, control, shepherd, pick up, end|wind up with, see to, preside over,
        have|hold the keys|reins to|on|of|for, carry the can for, watch over, deal with,
        have|hold|exercise the? care|oversight|stewardship|custodianship|control of|for|over,
        keep the lights on for|in|at?, call the shots on|for, mind the shop|store on|for, sign off on? changes to,
        hold to account for|over, hold accountable|responsible for, look out for, keep an eye on, govern,
        keep running|alive|going, have the final|last? say on|over, have its|their name on|against|beside,
        take point on, hold the bag|baby for|on""",
    "owns leads": "manage",
    "owns ~runs_on": "operate, handle",
    "owns ~depends_on": "support",
    "owns:contact": """page, contact, ask, ping about, bug, escalate to?, talk|speak|go|turn to about, email, approach,
        chase, wake up?, poke, nag, reach out to about, raise it|this with, complain to, get in touch with, get hold of,
        liaise with""",
    "owns:receive": "take over, inherit, acquire, adopt, take on, assume ownership|responsibility of|for",
    "owns:give": "hand over|off?, transfer, pass, give up, relinquish, cede, surrender",
    "~owns member_of": """belong to?, fall under|to, sit with|under, come under, rest with, lie with,
        reside with, roll up to|under|into""",
    "<warn>": """warn, notify, tell, inform, alert, loop in, give|need|get a? heads up to?, need to know|hear, forewarn,
        let know""",
    "runs_on": """run on|in|upon|at|from, deploy to|on|in|onto|at?, execute on|in?, operate on|in|from, land on, occupy,
        inhabit, spin up on|in?""",
    "runs_on owns ~runs_on leads:vague": "run",
    "~runs_on": "host, house, carry, accommodate, play host to, provide hosting for|to",
    "runs_on lives_in located_in": "live on|in|at?, reside on|in|at?",
    "runs_on member_of depends_on": "sit on",
    "runs_on member_of": "sit in|at?",
    "member_of works_for": "work in|on|within|under?, join, serve on|in",
    "works_for member_of": "work for|at",
    "~member_of": "make up of, consist of, comprise, include",
    "member_of": "make up, form, constitute, report into, serve with, sit in the org|organisation|organization|company",
    "leads": "lead, head up?, captain",
    "<peers>": "work with|alongside",
    "member_of works_for runs_on:previous": "leave, quit",
    "member_of runs_on lives_in depends_on ~owns:previous": """move|migrate|come from|off, switch from,
        move|migrate|switch away from, transfer from""",
    "member_of runs_on lives_in:move": "move to|onto|into?, migrate to|onto?, relocate to?",
    "owns ~member_of ~runs_on:vague": "have got?, hold, get, keep, contain",
    "caused": "cause, trigger, lead to, result in, set off",
    "fixed": "fix, resolve, mitigate, remedy",
    "runbook_for:vague": "cover, apply to",
    "prefers": "prefer, like, love, enjoy, favour, favor",
    "dislikes": "dislike, hate, detest",
    "<impact>": """affect, impact, break, hurt, harm, disrupt, degrade, impair, take|bring|knock|drag|pull down|out,
        take|knock offline, cripple, damage, endanger, threaten, jeopardise, jeopardize, compromise, interrupt, kill,
        disable, halt, topple, put at risk, bite, stop, spread to, cascade to?, ripple to?, propagate to?, paralyse,
        paralyze, wipe out, bring to a halt|standstill""",
}

# Adjectives and participles that stand where a verb would, as they are written.
STATES = {
    "depends_on member_of": "attached to?",
    "depends_on": """dependent|dependant|reliant|contingent on|upon, backed by, coupled to, tied to, built on top of,
        at the mercy of, hooked|plumbed|plugged|wired into|to""",
    "~depends_on:all": """need|needs|has|have to be up|running|available|healthy|working|online|alive,
        must be up|running|available|healthy|working|online|alive, necessary for|to, essential for|to,
        must be restored|started|recovered, need|needs|has|have to be restored|started|recovered""",
    "~depends_on": "needed|required for",
    "owns": """responsible|accountable|answerable for?,
        responsible|accountable|answerable for the upkeep|maintenance|running|operation|care of, in charge of?,
        on the hook for, on point for, charged|tasked|entrusted with,
        charged|tasked|entrusted with the upkeep|maintenance|running|care of,
        charged|tasked|entrusted with maintaining|running|operating, on the line for""",
    "~owns": """assigned|allocated|entrusted to, in the hands|care|custody|remit|charge of,
        under|within the ownership|remit|care|stewardship|responsibility|purview of,
        in the? responsibility|ownership of, on the books of, vested in,
        fall|falls|come|comes under|within the remit|purview|care|responsibility of""",
    "runs_on": """hosted|housed|installed|scheduled|placed|provisioned|resident on|in|at|upon, installed, served from,
        parked|left|remain|remains|remaining on, scheduled, domiciled|spread|distributed on|in|at|across|over,
        spun|stood|set up on|in?, left|remain|remains|remaining at|in, be found on|in|at?""",
    "located_in runs_on lives_in": "located|based|situated|headquartered in|at|on?",
    "~runs_on": "home to",
    "member_of": "part of, staffs, seconded to",
    "~member_of": "staffed by",
    "works_for": "employed by|at",
    "prefers": "fond of, keen on, a? fan of",
    "<impact>": """at risk, exposed to?, vulnerable to?, in trouble, in danger, in the firing line, caught up? in,
        toast, hosed, screwed, knocked on, in jeopardy, in the line of fire, on the line, at stake, stranded,
        left without, left stranded""",
}

# A role is the subject of its sense: the owner of X owns X. The last word also takes a plural.
ROLES = {
    "owns ~owns": "ownership, stewardship, custody, go to person|people|team|for",
    "owns": """owner, owning, contact, maintainer, custodian, steward, keeper, caretaker, point of contact, poc, dri,
        responsibility for, proprietor, responsible|accountable party|team|person|group|department,
        responsible|accountable|business|technical owner, accountability for?, oversight of, guardian,
        buck stop|stops for|on|with""",
    "~owns": "responsibility, portfolio, remit, holdings, estate, plate, purview, care, turf, books, bailiwick",
    "depends_on": """dependent, dependant, user, client, reverse dep|dependency, rdep, revdep, usage,
        inbound|incoming dep|dependency, integration with, direct|immediate customer""",
    "~depends_on": """dependency, dep, prerequisite, input, requirement, dependence, backing,
        outbound|outgoing call|dep|dependency, building block, underpinning, foundation""",
    "~depends_on:all": """upstream, sit|sits|lie|lies upstream, dependency|dep tree|chain|graph|closure|footprint|stack,
        supply chain, critical path""",
    "depends_on:all": "downstream, sit|sits|lie|lies downstream, reverse dependency|dep tree|chain|graph|closure",
    "~depends_on depends_on": "integration",
    "calls": "caller",
    "~calls": "callee",
    "reads_from": "reader",
    "writes_to": "writer",
    "publishes_to": "publisher, producer",
    "consumes_from": "consumer, subscriber, listener",
    "~runs_on": "hosting, deployment target|location, placement, home",
    "runs_on": "tenant, occupant",
    "runs_on ~owns": "inventory, content",
    "member_of": """team? member, headcount, membership, roster, line up, lineup, makeup, composition, staffing,
        staff member|list""",
    "leads": "team|tech? lead, leader, manager, head, boss",
    "<peers>": "teammate, team mate, colleague, coworker, co worker",
    "~works_for": "employer",
    "works_for member_of": "employee",
    "~located_in ~runs_on ~lives_in": "location",
    "caused": "root? cause, culprit",
    "~prefers": "preference",
    "<impact>": """blast radius|zone, exposure, domino effect, impact, impact analysis|radius|set|assessment, fallout,
        fall out, casualty, knock on effect|impact?, consequence, ripple effect, effect, collateral damage?, damage,
        victim, repercussion, ramification, failure domain, implication,
        full|whole? extent|scope|scale of the? disruption|damage|impact|fallout""",
}

# With no verb about, a preposition is the relation.
PREPOSITIONS = {
    "runs_on member_of": "on, upon, onto",
    "member_of runs_on located_in lives_in": "in, within, inside",
    "runs_on works_for located_in": "at",
    "owns ~depends_on": "behind",
    "~owns": "with",
    "~owns ~depends_on member_of": "under, underneath, beneath, below",
    "": "of, for, to, from, by, about, into, regarding, concerning, among, amongst, across, re, as, between",
}

# Things going wrong. As what a question asks, each means "is affected"; elsewhere it is the cause.
FAILING_VERBS = """fail, die, crash, go|be|come down|offline|dark|away|wrong|out, fall over|down, suffer, feel it?,
    stop|cease|quit to? work|working|function|functioning|responding|operate, notice, lose, become unavailable, blow up,
    tip over, keel over, choke, stall, hang, time out, error out, struggle, happen, disappear, vanish, misbehave,
    melt down?, go with it, go down with it, see|throw errors, grind to a halt,
    have|experience an|a? problem|problems|trouble|issue|issues, catch fire, burn down?, flake out?, act up,
    go belly up, go bang|pop|bust|missing|under, conk out, pack up|in, give out, give up the ghost, bite the dust,
    collapse, grind|come to a halt|standstill|stop, seize up, drop out|off, cut out, freeze, explode, fall apart|silent,
    crap out"""
FAILING_STATES = """down, offline, unavailable, unreachable, dead, out of action|service, inoperable, gone,
    not|n't|cannot work|function|working|operate|run, unable to work|function|operate|run, are|be|were we without,
    out of commission|order, kaput, kaputt, corrupted, corrupt, wiped, destroyed, unresponsive, not available|reachable,
    unable to use|access|reach, not|n't|cannot survive|cope|continue|withstand"""
# Only ever the cause.
DISRUPTING_VERBS = """restart, reboot, upgrade, patch, change, modify, decommission, retire, remove, delete, drop,
    bounce, shut down|off?, turn|switch|power off|down, unplug, rebuild, withdraw, deprecate, sunset, redeploy, nuke,
    alter, take out of service, pull the plug on, wipe, disable"""
DISRUPTIONS = """outage, outages, failure, failures, downtime, maintenance window?, loss, unavailability, disruption,
    interruption, shutdown, removal, withdrawal, breaking|schema change, fault, degradation, slow, on fire, failover,
    power cut|outage|failure, blackout"""

# Verbs that take the data as their object: "keeps its ratings in".
STORING = frozenset({"keep", "keeps", "kept", "store", "stores", "stored", "save", "saves", "saved", "put", "puts"})

# What is taken to an owner: "which team should get a ticket for X".
MATTERS = frozenset({"ticket", "tickets", "bug", "bugs", "queries", "questions", "enquiries", "sign-off", "approval"})

DUTIES = ("ownership", "responsibility", "accountability", "stewardship", "custody", "oversight", "buck")

# What a system is to its owner: "whose baby is X".
CHARGES = frozenset({"baby", "problem", "patch", "headache", "business", "concern", "pigeon", "call", "domain", "area"})

# An unknown verb is guessed from the kinds at its two ends, unless it is one of these: plain activities that are
# neither owning, using, hosting nor belonging.
OTHER_ACTIVITIES = """audit, test, review, inspect, check, verify, assess, evaluate, benchmark, measure, scan, fund,
    buy, sell, purchase, bill, sponsor, budget, spend, want, wish, hope, intend, decide, agree, disagree, object,
    oppose, think, believe, feel, say, complain, worry, argue, discuss, mention, describe, document, explain, comment,
    recommend, suggest, request, demand, understand, learn, study, teach, train, interview, hire, recruit, visit, meet,
    attend, present, demo, play, compete, resemble, differ, compare, conflict, overlap, duplicate, match, beat,
    outperform, rewrite, write, code, contribute, commit, merge, ship, release, deploy, launch, start, debug,
    investigate, attack, block, avoid, ignore, bypass, forget, miss, wait, watch, observe, track, blame, praise, thank,
    trust, expose, return, offer, win, choose, see, plan, try, lack, date, marry, coach, cheer, root, follow, shadow,
    apply, mentor, focus, go, introduce, work, prefer, pick, happen, know, care"""
# Nor is anything guessed of a phrase with one of these.
COMPARISONS = frozenset({"than", "similar", "like", "unlike", "versus", "vs", "instead", "compatible", "about"})
# With these an unknown verb says that one thing leans on another: "is bolted onto".
LEANING = frozenset({"on", "upon", "onto", "into", "off"})

IRREGULAR = {
    "be": "is are was were been being", "bear": "bore borne", "become": "became", "bite": "bit bitten",
    "blow": "blew blown", "break": "broke broken", "bring": "brought", "build": "built", "buy": "bought",
    "catch": "caught", "choose": "chose chosen", "come": "came", "draw": "drew drawn", "fall": "fell fallen",
    "feed": "fed", "feel": "felt", "find": "found", "freeze": "froze frozen", "get": "got gotten",
    "give": "gave given", "go": "went gone", "grind": "ground", "hang": "hung", "have": "had", "hold": "held",
    "keep": "kept", "lead": "led", "leave": "left", "lie": "lay", "lose": "lost", "make": "made", "meet": "met",
    "oversee": "oversaw overseen", "ride": "rode ridden", "run": "ran", "say": "said", "see": "saw seen",
    "sell": "sold", "send": "sent", "sit": "sat", "speak": "spoke spoken", "spend": "spent", "spin": "spun",
    "stand": "stood", "take": "took taken", "teach": "taught", "tell": "told", "think": "thought",
    "throw": "threw thrown", "wake": "woke woken", "win": "won", "withdraw": "withdrew withdrawn",
    "write": "wrote written",
}  # fmt: skip
SAME_AS_PARTICIPLE = frozenset({"run", "read", "hit", "hurt", "put", "set", "shut"})
