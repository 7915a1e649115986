"""The words that are not relations, in the notation of `_words_relations`."""

from graphmem._read.planner._terms import Tag

# Entity types -> the nouns for them. The last word also takes a plural.
HEADS = {
    "service": """service, microservice, micro service, app, application, api, job, worker, svc, program, programme,
        backend, daemon""",
    "datastore": "database, db, datastore, data? store, storage, data source",
    "topic": "topic, message? queue, event? stream, message|event? bus, message? broker",
    "external": """vendor, third party, 3rd party, supplier, provider, external, saas, partner,
        outside service|system|party|provider|company|vendor|supplier,
        outside|external dependency|organisation|organization|firm""",
    "host": """host, cluster, server, machine, box, node, vm, site, data centre|center, datacentre, datacenter,
        infrastructure, hardware, environment, compute, pool, tin, metal, rack, kit""",
    "team": """team, squad, group, department, crew, tribe, unit, guild, pod, desk, division, section, directorate,
        part of the company|organisation|organization|org|business|division|department, home team,
        business function|area""",
    "person": """person, people, engineer, individual, folk, staff, developer, dev, personnel, human,
        member|members of staff""",
    "organisation external": "company, organisation, organization, firm",
    "place": "place, city, town, country",
    "incident": "incident",
    "alert": "alert, alarm",
    "runbook": "runbook, playbook",
}
# Nouns for part of a type, which names tend to contain.
NARROW_HEADS = {"cache": "datastore", "bucket": "datastore", "warehouse": "datastore"}
SYSTEM_HEADS = """system, component, workload, software, piece, part, bit, asset, resource, product, tool, module,
    platform"""
ANY_HEADS = "thing, stuff, everything, anything, something, whatever, whichever, those, one, entity, item, all that"
PEOPLE_HEADS = "everyone, everybody, anyone, anybody, someone, somebody, whoever, party"

ASKS = {
    "": "what, which, how many|far|much|wide|widely|bad|badly|big",
    "person team organisation": "who, whom, whose, whose hands|care|custody|charge|remit|plate|watch|name",
    "host place": "where, whereabouts",
}

WORDS: dict[tuple[Tag, str], str] = {
    (Tag.ARTICLE, ""): "the, a, an, our, my, any, each, every, all, some, these, your",
    (Tag.PRONOUN, ""): "it, them, they, this, there",
    (Tag.PRONOUN, "person"): "he, she, him",
    (Tag.PRONOUN, "possessive"): "its, their, his, her",
    (Tag.SPEAKER, ""): "i, we, you, us, me",
    (Tag.AUXILIARY, "be"): """is, are, am, be, being, been, was, were, 're, 'm, have|has|had been, become, becomes,
        became""",
    (Tag.AUXILIARY, "do"): "do, does, did",
    (Tag.AUXILIARY, "modal"): "would, could, should, can, might, may, must, shall, ought to?, 'd, will, 'll, ca, wo",
    (Tag.RELATIVE, ""): "that",
    (Tag.AND, ""): "and, or, &, /, plus, as well as, and/or, nor",
    (Tag.IF, ""): """if, when, whenever, suppose, supposing, assuming, assume, imagine, say,
        in the? event|case of|that?, while, whilst, during, because, ahead of, in advance of, given, as a result of,
        following""",
    (Tag.IF, "failure"): "without",
    (Tag.DEPTH, "direct"): """directly, direct, immediate, immediately, first hand|order|level|degree,
        one|1|single hop|step|level, at first hand, straight, not indirectly|transitively, no indirect|transitive,
        non transitive, one|1 hop|step away, first hop|step, first hop only, with nothing in between,
        without going through anything|anyone else?, without an|any? intermediary|intermediaries""",
    (Tag.DEPTH, "indirect"): """indirectly, indirect, transitive, transitively, ultimately, recursive, recursively,
        eventually, directly|direct or|and not|otherwise, all the way down|up|through?, end to end, in turn,
        at any depth|level|remove, to any depth, however indirectly|remotely|distantly|deep, near or far,
        down|up|along the chain|line|stack, through other services|systems, through|via others|intermediaries,
        in the end, at all levels|depths, and so on, full|whole|entire|complete chain|tree|closure|stack,
        one way or another, in any way, top to bottom, all hops, second hand, to the very? bottom, directly|direct or,
        any number of hops, end of the chain|line, to the last|lowest|deepest level, second order,
        all|every|each layer|layers|level|levels|hop, however far|many removed?, chain of,
        several|multiple steps|hops|levels, and what do those|they depend|rely on?, deep, at a distance, otherwise,
        multi hop, at one or more removes, including? dependencies|deps|dependents of dependencies|deps,
        and|plus their own? dependencies|dependents|deps,
        and|plus what|whatever|everything they|those|these need|use|call|require,
        and|plus what|whatever|everything|anything depends|relies on those|them|that,
        and|plus what|whatever|everything they|those depend|rely on, full|whole|entire|complete extent, anywhere,
        somewhere, transitive closure of?, at any distance, no matter how far|deep|remotely|indirectly down|up|removed?,
        no matter how many hops|steps|layers, as far as it|they go|goes,
        and what do those|they|these need|use|call|require, further down|up|along the line|chain|stack,
        at one remove or more, knock on included""",
    (Tag.DEPTH, "complete"): "full, complete, entire, whole, in full, in total, all told, altogether",
    (Tag.TIME, "now"): """now, right now, currently, current, presently, present, at present, at the moment, these days,
        nowadays, still, atm, rn, at the present time, as things stand, as of now, as on date, latest,
        at this time|point, at the minute, for now, for the time being, at this moment""",
    (Tag.TIME, "previous"): "previous, prev, prior, last, preceding, old, beforehand, most recently, outgoing",
    (Tag.TIME, "former"): """former, formerly, previously, used to, use to, no longer, once, ex, in the past, past,
        earlier, anymore, any more""",
    (Tag.TIME, "first"): """originally, original, first, initially, initial, at first, to begin|start with, earliest,
        at the outset|start|beginning, in the beginning""",
    (Tag.TIME, "ever"): """ever, at any time|point, over time, historically, so far, to date, over the years, all time,
        past and|or present, at some point, at one time or another, history""",
    (Tag.TIME, "upcoming"): "upcoming, next, future, in the? future, soon, due|about|set|scheduled to, incoming",
    (Tag.TIME, "then"): "back then, at that time|point, at the time",
    (Tag.SEQUENCE, "before"): "before, prior to, until, till, up to|until, previous to",
    (Tag.SEQUENCE, "after"): "after, since",
    (Tag.SUCCESSION, "before"): """precede, precedes, preceded, predecessor, predecessors, forerunner, came before,
        succeeded|replaced|superseded|displaced|supplanted by, gave|made way to|for""",
    (Tag.SUCCESSION, "after"): """succeed, succeeds, succeeded, successor, successors, replace, replaces, replaced,
        replacement, supersede, supersedes, superseded, displace, displaced, supplant, supplanted, came after,
        take|takes|took the place of, preceded by""",
    (Tag.HOW, ""): "how, in what way",
    (Tag.CONNECTION, ""): """connected, related, relate, relates, linked, link, links, connection, connections, path,
        paths, relationship, relation, route between|from, chain between|from, get|gets from, have|has to do with""",
    (Tag.SAME, ""): "same",
    (Tag.SAME, "share"): "share, shares, sharing",
    (Tag.SAME, "host"): "alongside, next to, colocated with, co located|hosted with",
    (Tag.BOTH, ""): "both, in common, common to?, shared",
    (Tag.EXCEPT, ""): "except for?, besides, apart|aside from, other than, excluding, not counting|including",
    (Tag.NOT, ""): "not, n't, never, no, cannot, neither",
    (Tag.FOREIGN, ""): """on call, oncall, pager, rota, rotation, on duty, phone, telephone, mobile number,
        email address, slack, sla, slas, slo, slos, cost, costs, budget, price, salary, version, port, ports, password,
        credentials, language, licence, license, contract, uptime, latency, wrote, written in, built, created, designed,
        invented, founded, author, approve, approves, approved, procedure, steps, command, mean, means, meaning, backup,
        backups, backed up, most, least, fewest, largest, biggest, oldest, newest, best, proposed, propose, wants,
        wanted, plan|plans|planning|planned to, monitor, monitors, pay, pays, has|have access, permission, permissions,
        can deploy, allowed, authorised, authorized, helps, workaround, why, how come,
        on holiday|leave|vacation|shift|standby, this weekend, source code, working on""",
    (Tag.FILLER, "request"): """list of?, name, names of?, show me|us?, tell me|us, give me|us, get me, find, enumerate,
        identify, state, specify, provide, set out, print, display, remind me, let me|us know|have, itemise, itemize,
        i|we need|want|require, i|we need|want to know, i|we would|'d like to? know?, i wonder, indicate, confirm,
        advise, outline, detail, map out?, trace, walk|run|talk|take me|us through, looking for, spell|lay out,
        rattle off, dump, gimme, supply|provide|produce|compile|prepare|furnish a|an|the list|inventory of,
        point me|us to|at, can|could someone|anyone|somebody point|direct me|us to, grateful|obliged if you would|could,
        i|we should|would be grateful|obliged for, clarify, remind me|us of?,
        please|kindly give|share|send me|us?""",
    (Tag.FILLER, ""): """please, pls, plz, kindly, thanks, thank you, thx, hey, hi, hello, ok, okay, so, well, um, just,
        else, other, also, too, again, even, then, here, back, up, over, out, off, anyway, though, only, quick, mate,
        lol, btw, asap, fyi, set of, can|could|would|will you, do you know, does? anyone|anybody know, any idea, know,
        for me|us, need|needs|have|has|got to, going to, gonna, end|ends|ended up, likely|liable|supposed|meant to, 've,
        in order, to work|function|operate, in order to work|function|operate|run|start, to do its job, to stay up,
        to be found, either, new, own, internal, in house, production, prod, main, primary, actual, official, various,
        different, of ours, respective, relevant, right, correct, named, known, recorded, registered, listed,
        designated, itself, themselves, at all, of|on record, in question, as well, along, the hell|heck, on earth,
        more, kind|sort of, whether, total, overall, underlying, day to day, at runtime, but, yet, possible, potential,
        single, question, in consequence, as a result|consequence, right away, for sure, by name, in fact, in practice,
        if any|anything|anyone, good enough to, so kind as to, concerned, in particular, i.e, e.g, put? down as,
        in the org|organisation|organization|company, on paper, on the face of it, is|are down as""",
}  # fmt: skip
# In a remark beside the question, any of these says that it reaches beyond one step.
FAR = frozenset({
    "distance", "distant", "remote", "removed", "hops", "far", "farther", "further", "chain", "chains", "closure",
    "graph", "tree", "bottom", "depth", "deep", "deeper", "layers", "levels", "through", "via", "intermediary",
    "intermediate", "length", "onward", "onwards", "cascade", "cascading", "tier", "tiers", "layer",
})  # fmt: skip
# Unless the remark rules that out.
LIMITING = frozenset({"only", "just", "ignoring", "ignore", "skip", "nothing", "no", "not", "n't", "without"})
PAST_AUXILIARIES = frozenset({"was", "were", "did", "been", "had", "became"})
# Before these, "'s" is "is" or "has" and no possessive.
CONTRACTING = frozenset(
    {"what", "who", "where", "that", "it", "there", "how", "here", "let", "he", "she", "everything"}
)
# "Customer-facing" and "sign-off" are English, where "fraud-scorer" is a name.
ENGLISH_ENDINGS = ("-wise", "-facing", "-based", "-related", "-level", "-hand", "-ish", "-like", "-off", "-up", "-on")
