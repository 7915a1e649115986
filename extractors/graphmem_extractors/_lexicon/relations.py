"""Verbs, nouns and labels that signal a relation. Verbs are lemmas, with their particle if they have one."""

from graphmem_extractors._lexicon.tables import labelled, words

# The subject needs the object. The label is the narrowest predicate that the verb alone supports.
USING = labelled(
    depends_on="""
        depend rely use need require lean connect interface integrate access touch utilise utilize leverage employ wrap
        front delegate authenticate authorise authorize verify validate check consult resolve cache fall_back hang point
        mount offload outsource entrust refer back_onto wait block screen defer
    """,
    calls="""
        call communicate invoke hit ask request talk speak ping contact poll proxy route forward trigger reach call_out
        reach_out notify submit tell instruct hammer drive orchestrate fan_out chat interrogate
    """,
    reads_from="""
        read query fetch pull load look_up retrieve get obtain draw source scan search select grab take import scrape
        download extract join lookup derive collect gather pull_in slurp
    """,
    writes_to="""
        write store persist save record insert append upload update log keep archive dump put export index populate fill
        stash land flush upsert deposit file park lodge hold commit maintain stage sink shove stick
    """,
    publishes_to="publish emit produce enqueue broadcast announce raise fire queue",
    consumes_from="consume subscribe listen ingest tail drain dequeue react watch pick_up follow",
)
# Data travels from the subject; these count where a preposition or the object's type shows the way.
SENDING = words("""
    send push post pass hand deliver ship stream dispatch relay report go flow come drop place sync replicate mirror
    copy transmit route forward go_out send_out end_up live sit reside charge
""")
# These are enough to show that two unknown names are both systems.
SURE_USING = words("depend rely call invoke query poll read write publish consume subscribe use talk connect fetch")
# The object needs the subject.
SERVING = words("feed serve back power supply provide underpin support expose answer")
PERFORMING = words("""
    handle do perform process deliver issue generate render compute calculate take send manage protect check verify
    validate approve screen score price authorise authorize
""")
CONSUMING = words("consume read use call pick_up collect display show query poll view")
CONDUITS = words("network gateway platform link feed api service")
WRAPPERS = words("wrapper facade proxy shim")
LINK_NOUNS = words("""
    dependency dep interface upload export feed sync call integration connection read write link access subscription
    lookup query use
""")
FILLING = words("replenish feed fill populate load refresh build derive replicate sync source copy mirror")
REPLYING = words("""
    tell answer reply respond confirm approve agree say vouch identify verify authorise authorize accept acknowledge
    clear return sign_off
""")
BUYING = words("pay buy rent license licence outsource delegate source obtain purchase procure avail")
RECEIVING = words("receive accept")
REQUEST_NOUNS = words("request call traffic query connection")
# Sharing a sentence through one of these is no dependency.
UNRELATED = words("""
    be replace resemble compare differ affect break impact predate supersede succeed precede outlive become remain seem
    look mean name rename confuse mention describe document explain cause fix ignore bypass skip avoid know see show
    list say own belong crash fail restart deploy release build test monitor alert page include contain compete
    duplicate split inherit start begin take_down bring_down knock_out exist happen lose recover suffer regard isolate
    separate shield involve
""")
# These bind their names in no way, whatever the types.
NO_BOND = words("""
    replace resemble compare differ affect break impact predate supersede succeed precede outlive seem mean name rename
    confuse mention describe document explain ignore bypass skip avoid compete duplicate split inherit lose suffer leave
    fail crash benefit protect shield isolate separate
""")

OWNING = words("""
    own maintain look_after operate manage run steward administer oversee keep support mind tend hold retain shepherd
    guard care guard develop build curate
""")
SURELY_OWNING = words("own maintain look_after take_over inherit")
NOT_OWNING = words("want review approve audit watch trust prefer fund pay sponsor consult advise help share inform")
# A state told in the past tense is over, unless the verb is one of these.
LASTING = words("become make name assign confirm retain keep start launch unveil")
COPULAS = words("be include remain become comprise stay")
OWNING_WORDS = words("""
    responsible accountable answerable responsibility charge owner ownership custodian custody custodianship maintainer
    steward stewardship property remit keeper hook baby plate portfolio purview care hands home books turf bailiwick
    ambit
""")
RESTING_WITH = words("belong sit stay remain rest lie live fall come be vest reside land")
TAKING = words("""
    take_over take_on take take_back inherit adopt pick_up acquire absorb get gain receive reclaim assume accept
""")
GIVING_UP = words("relinquish give_up drop disown shed lose surrender")
MOVING = words("""
    move migrate switch transfer hand give pass go shift relocate cut repoint swap reassign assign roll return rehome
    re-home lift revert reinstate flip port redeploy transition change point second rotate promote defect bump shunt hop
    jump sign_over turn_over rehost fail consolidate make_over go_over redirect reroute
""")
# Of those, the ones that never describe the daily flow of data.
SURELY_MOVING = words("""
    reinstate migrate switch repoint swap revert flip cut transition change move roll shift point go_over redirect
    reroute
""")
REPLACING = words("replace supersede displace swap swap_out ditch drop trade")
DROPPING = words("""
    drop remove ditch cut sever eliminate unplug unsubscribe disconnect detach decouple rip_out wean evict take_off
    take_out bypass cut_off yank strip unhook
""")
PARTING = words("disconnect detach decouple wean cut_off unplug unhook")
RETIRING = words("""
    decommission retire sunset shut_down switch_off turn_off power_off power_down tear_down dismantle scrap delete decom
    decomm withdraw discontinue kill_off disband dissolve terminate kill shut_off mothball wind_down axe bin nuke
    deprovision stand_down
""")
GONE = words("gone dead defunct history eol toast")
BRIEFLY = words("restart briefly temporarily minute hour maintenance overnight accidentally accident pod again")
DEPLOYING = words("pod workload instance deployment replica hosting execution process worker traffic server")
PLACING = words("put keep place have be find")
LAUNCHING = words("deploy reinstate bring launch go land install provision ship release start put")
ANNOUNCING = words("launch ship introduce release deploy unveil")
SIGNING_IN = words("sign log authenticate pay")
EMPLOYERS = words("company studio office bank agency business firm organisation organization us job employer")
HOSTING = words("host run carry house hold serve provide have accommodate contain")
RUNNING = words("""
    run host deploy reinstate live sit reside schedule execute install operate locate house accommodate provision cron
    launch
""")
LEADING = words("lead head manage run head_up direct captain")
BELONGING = words("""
    be work employ sit belong serve start remain stay report embed base comprise include consist make_up have
""")
JOINING = words("appoint take_up join rejoin hire onboard welcome recruit start")
LEAVING = words("leave quit depart resign exit retire")
DWELLING = words("live reside settle base stay")
SITING = words("be locate base situate headquarter sit stand lie")
LIKING = labelled(prefers="prefer like love enjoy favour favor adore", dislikes="dislike hate detest loathe")
HUMAN_VERBS = words("say approve think prefer like love enjoy dislike hate resign marry meet suggest agree")
NOMINALISED = labelled(
    move="move relocation migration cutover cut-over switchover switch transition rollback",
    transfer="transfer handover hand-over handoff reassignment",
    decommission="decommissioning decommission decom retirement shutdown withdrawal sunset",
    depend="dependency dependence reliance",
    call="call request",
    use="use",
    query="interrogation",
)
COMPLETING = words("""
    complete finish carry approve effect do conclude take happen go land sign confirm finalise finalize
""")
DONE = words("done complete completed finished live final effective official")
# Nouns for what is a team's charge only in passing.
PASSING_CONCERNS = words("idea suggestion request guess view fault choice dependency customer client consumer blocker")
CONTRACTS = words("contract subscription account licence license agreement")
LAPSING = words("end cancel terminate expire lapse close")
# What a store does for others, as against what it does to them.
HOLDING = words("hold store keep cache record log contain index queue archive persist save maintain")
WIRING = words("wire hook connect point subscribe attach plug integrate")
# The verbs that count even in a guide.
PLAIN_VERBS = SURE_USING | words("""
    send push forward proxy route pull retrieve store communicate request notify listen speak integrate authenticate own
    maintain look_after belong run host deploy work live locate base headquarter lead cause fix back
""")
CAUSING = words("cause trigger")
FIXING = words("fix resolve mitigate")
PARTICLES = words("up down over out off on in back after onto")

# What a field's label, a column's header, a list's heading or a noun says of its values, seen from their holder.
ROLES = labelled(
    owner="""
        owner owned_by owning_team maintainer maintained_by custodian steward responsible responsible_team ownership
        accountable accountable_team operated_by managed_by run_by looked_after_by keeper whose owning_squad who_owns_it
        owning
    """,
    owned="owns owned own maintains looks_after responsible_for portfolio what_we_own we_own responsibilities",
    team="team squad group department crew tribe unit division guild",
    host="""
        host runs_on run_on hosted_on hosted_at hosted_in hosted hosting cluster where deployed_to deployed_on
        deployed_in deployment location site runs_in runs_at lives_on lives_in home node machine server box region
        datacenter datacentre data_centre data_center dc placement runs running_on platform environment env infra
    """,
    hosted="workload tenant resident what_runs_there runs_here what_runs_here hosted_services",
    depends_on="""
        depends_on depends dependency dep uses needs requires relies_on upstream talks_to connects_to datastore
        data_store database db storage store backing_store backed_by cache integration integrates_with vendor provider
        external third_party supplier backend outbound
    """,
    calls="calls callee invokes",
    reads_from="reads reads_from source input read",
    writes_to="writes writes_to sink output destination write",
    publishes_to="publishes publishes_to produces emits produces_to pub",
    consumes_from="consumes consumes_from subscribes subscribes_to listens_to subscription sub",
    dependant="used_by dependant dependent client user depended_on_by needed_by required_by inbound",
    caller="caller called_by",
    reader="reader read_by",
    writer="writer written_by written_to_by",
    producer="producer publisher published_by produced_by",
    consumer="consumer subscriber consumed_by",
    member="member people engineer staff roster developer personnel who membership folks colleague",
    lead="""
        lead manager head leader led_by em headed_by supervisor chief boss director foreman coordinator captain
        superintendent convenor chair
    """,
    alias="""
        aka alias also_known_as known_as nickname short short_name abbreviation also_called formerly other_name acronym
    """,
    channel="slack channel chat handle",
    kind="type kind engine technology tech what what_it_is category role",
    alert="alert alarm alertname",
    cause="cause root_cause",
    fix="fix resolution fixed_by",
)
# Words around a label that do not change its role: "Primary datastore", "Tech lead".
LABEL_FILLERS = words("""
    primary main current new direct key hard runtime tech technical team engineering service system business its the our
    known only sole other internal downstream upstream data production prod now s it external and core
""")
# The header of a column of subjects, and the type that it gives them.
SUBJECT_HEADERS = labelled(
    system="system component name asset item thing ci resource workload what from",
    service="service application app job microservice caller consumer client",
    datastore="database datastore store data_store db bucket",
    topic="topic queue stream",
    host="host cluster server machine node site hostname box",
    external="vendor provider supplier third_party",
    team="team squad group department crew section unit division tribe guild",
    person="person engineer member who employee people",
)
ALIAS_CUES = (
    r"a\.?k\.?a\.?|also known as|known (?:\w+ ){0,4}as|also called|(?:often|usually|sometimes|commonly|just) called"
    r"|referred to (?:\w+ ){0,3}as|nicknamed|formerly(?: called| known as| named)?|previously (?:called|named)"
    r"|hereafter|hereinafter|alias|abbreviated(?: to| as)?|shortened to|goes by|calls? (?:it|them|us|this)|née"
)

_VERBS = frozenset[str]().union(
    USING, SENDING, SERVING, RECEIVING, OWNING, RESTING_WITH, TAKING, MOVING, REPLACING, DROPPING, RETIRING,
    HOSTING, RUNNING, LEADING, BELONGING, JOINING, LEAVING, DWELLING, WIRING, LIKING, CAUSING, FIXING, GIVING_UP,
)  # fmt: skip
ALL_VERBS = frozenset(verb.split()[0] for verb in _VERBS)
PHRASAL_VERBS = frozenset(verb for verb in _VERBS | UNRELATED if " " in verb)

# Parsing is most of the cost of reading, so general prose is parsed only where one of these forms occurs.
CLAIM_CUES = words("""
    depends depend depending relies rely calls calling invokes queries polls reads writes publishes consumes subscribes
    uses using needs talks connects fetches pulls pushes sends stores stored feeds owns own owned owner ownership
    maintains maintained responsible belongs looks runs running hosts hosted deployed migrated moved moving switched
    transferred handed decommissioned retired replaced member leads joined joins left works work working employed lives
    live living based located headquartered prefers prefer likes love loves enjoy enjoys favourite favorite hate hates
    dislike dislikes allergic caused fixed aka manages
""")

# The predicate of each role, and whether the value is its subject.
ROLE_PREDICATES = {
    "owner": ("owns", True),
    "owned": ("owns", False),
    "host": ("runs_on", False),
    "hosted": ("runs_on", True),
    "member": ("member_of", True),
    "lead": ("leads", True),
    "depends_on": ("depends_on", False),
    "calls": ("calls", False),
    "reads_from": ("reads_from", False),
    "writes_to": ("writes_to", False),
    "publishes_to": ("publishes_to", False),
    "consumes_from": ("consumes_from", False),
    "dependant": ("depends_on", True),
    "caller": ("calls", True),
    "reader": ("reads_from", True),
    "writer": ("writes_to", True),
    "producer": ("publishes_to", True),
    "consumer": ("consumes_from", True),
}
