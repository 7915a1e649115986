"""Words that tell what kind of thing a name stands for."""

from graphmem_extractors._lexicon.tables import labelled, words

# The head noun of a description ("a small worker") or the last part of a name ("fare-worker").
TYPE_NOUNS = labelled(
    service="""
        service svc microservice api app application worker job daemon gateway gw proxy portal frontend storefront
        front-end backend back-end ui engine bot scheduler processor adapter adaptor connector component system program
        tool website web console wrapper sidecar monolith pipeline cronjob lambda loader importer exporter generator
        renderer router collector dispatcher orchestrator planner validator handler indexer notifier bff relay ingest
        sync consumer producer publisher listener poller script module facade shim suite desktop hub facility model
        utility controller resolver software broker bridge
    """,
    datastore="""
        database db datastore store cache bucket warehouse dwh lake datalake lakehouse index idx archive schema pg kv
        keyspace tsdb storage blobstore mart replica sql rdbms filestore directory file vault library register ledger
        repository registry journal
    """,
    topic="topic queue stream bus events exchange channel mq dlq feed",
    host="""
        host cluster server machine box node vm rack datacenter datacentre centre center dc region site pool mainframe
        k8s colo hall appliance hypervisor lpar farm estate data_centre data_center server_room machine_room
        computer_room comms_room virtual_machine
    """,
    external="vendor provider supplier saas third-party partner bureau aggregator intermediary",
    team="team squad tribe guild crew group department unit division folks desk section",
    person="""
        engineer developer dev manager lead analyst designer architect scientist director intern contractor colleague
        hire starter joiner person administrator sre cto ceo officer teammate technician head supervisor programmer
        coordinator specialist consultant apprentice trainee graduate tester dba admin chief boss researcher sysadmin
    """,
    organisation="company agency firm corporation inc ltd llc gmbh plc corp startup charity university authority",
    place="city town country village province county island capital",
    incident="incident outage",
    alert="alert alarm",
)
COMPOUND_NOUNS = frozenset(noun for noun in TYPE_NOUNS if " " in noun)
# In a name, these say little: "Lane Manager" and "price-feed" are as likely to be services.
WEAK_IN_NAMES = words("""
    manager lead head director analyst architect designer dev desk feed exchange channel site centre center group unit
    server box pool hall farm estate provider partner supplier vendor aggregator bureau alert alarm incident outage
    directory file vault library register ledger repository registry journal model hub facility capital index archive
    officer developer engineer hire starter bridge broker supervisor coordinator tester admin section
""")
# "The service" means the one under discussion, never the only name that ends in the word.
GENERIC_NOUNS = words("""
    service svc api app application system component job worker tool program database db store datastore cache bucket
    topic queue stream events host cluster server machine box node team squad group site web index
""")
# Type nouns that writers glue to a lower-case name: "faresdb", "geocache".
GLUED_ENDINGS = words("db cache store lake vault idx index bucket queue bus stream feed svc api proxy worker gw")
TYPE_PREFIXES = words("svc db topic queue mq host cluster vm node dc k8s job app api rack bucket cache")
DOMAINS = words("com org net io uk dev internal local gov")
SPELT_OUT = {"db": "database", "pg": "database", "svc": "service", "api": "service", "q": "queue"}
CLIPPED = {
    "applications": "apps",
    "operations": "ops",
    "experience": "x",
    "infrastructure": "infra",
    "engineering": "eng",
    "platform": "plat",
}
HOST_PARTS = words("prod production staging stage east west north south central eu us ap k8s eks gke aks dc az vm srv")
TEAM_ENDINGS = words("engineering operations ops infrastructure infra experience reliability security squad team")
EXTERNAL_ADJECTIVES = words("third-party external outside saas hosted")
# A name followed by one of these still stands for the thing itself.
ASPECT_NOUNS = words("""
    instance endpoint pod process deployment container workload table primary code codebase repo interface sdk client
    platform
""")
# "The Atlas nodes" or "Atlas events" are Atlas's, and say nothing of what it is.
PARTS = words("node box machine replica consumer producer publisher events schema index alert outage incident sync ui")
PLAIN_MODIFIERS = words("the this that these those our same whole entire new old said aforementioned")
OTHERS = words("other second old former previous next test staging backup standby vendor")
# After "Ana's", these mean her team.
FOLLOWERS = words("people lot gang staff engineer bunch side")
# What a page's title may add to the name of its topic.
PAGE_NOUNS = words("overview runbook notes guide readme docs documentation handbook page description charter profile")
# Endings that make a store of a one-word name such as "PriceList", though they describe none.
STORE_ENDINGS = words("base log list map book table history records data files photos images master catalog catalogue")
STORES = words("db database store")  # writers use one for another
STORE_NICKNAMES = words("ledger warehouse lake archive catalog catalogue register registry vault journal")
VAGUE_WORDS = words("""
    thing one part piece bit way place reason problem cause exception default answer first last next authority
""")
# An "image server" or a "search box" is a program, not a machine.
SERVED = words("image search api auth game tile mail licence license config token proxy streaming chat")
NAMING_NOUNS = words("service database api queue cache topic")  # "the billing service" is as good as a name
WHOLES = words("all both rest whole instance deployment running operation pair use")
# Headings that any page may have, so never the name of its topic.
SECTION_NOUNS = words("""
    overview summary introduction background context purpose description details about architecture design data
    operations configuration monitoring alerts notes history contacts contact facts metadata status scope usage
    interfaces infrastructure runtime general information basics troubleshooting security glance it works does
""")
HUMAN_NOUNS = words("""
    people person user customer engineer developer operator staff somebody someone anyone everyone you colleague team
    folk support nobody author reader human doctor nurse clerk driver teacher student passenger guest visitor player
    manager analyst editor agent cashier technician officer buyer seller member
""")

# Nouns that English uses with no article, so that "on disk" and "by hand" name nothing.
BARE_NOUNS = words("""
    access account advance air arrival audio average balance bed board boot budget bulk business call capacity case cash
    change charge check code config content context control cost course cover credit data date debug delivery demand
    deploy design detail dinner disk doubt duty effect email error evidence example fact failure fault feedback film
    finance fire flight focus food foot force form front fuel full general guard half hand hardware health help history
    hold holiday home input insurance internet leave legal length life line load lock login logout lunch mail main
    maintenance master memory merge metadata midday midnight money name need night noon note notice office order output
    paper parallel payroll person phone place play port post power practice pressure price principle print prod progress
    public purpose question range reach record release reply request research response rest restart retry return review
    risk rollback room sale scale schedule school scratch sea search sequence shift shutdown sight signup sleep source
    space spec speed standby start startup state stock stuff submit success support tape tax test text theory time
    timeout top total touch town track trade traffic transit trouble trust turn update upload use video view voice
    volume water weather work
""")
ABSTRACT_ENDINGS = (
    "ing",
    "tion",
    "sion",
    "ment",
    "ness",
    "ity",
    "ance",
    "ence",
    "ancy",
    "ency",
    "ship",
    "ware",
    "ly",
    "ed",
)

# Products that systems are built from. A bare "Postgres" is a datastore only where a text plainly depends on it.
ENGINES = labelled(
    datastore="""
        postgres postgresql postgis mysql mariadb oracle sqlite mongodb mongo cassandra scylla scylladb redis valkey
        memcached elasticsearch opensearch solr clickhouse dynamodb documentdb cockroachdb couchdb influxdb timescaledb
        timescale neo4j s3 gcs minio rds aurora db2 sql_server mssql etcd hbase bigtable spanner redshift bigquery ceph
    """,
    topic="kafka rabbitmq sqs sns nats pulsar kinesis activemq pubsub mqtt amazonmq redpanda",
    host="kubernetes openshift nomad ecs ec2 eks gke aks vmware fargate",
)
TOOLS = words("""
    python java go golang rust ruby rails php perl scala kotlin swift elixir erlang haskell javascript typescript node
    node.js nodejs react vue angular django flask fastapi spring spring_boot net .net dotnet c c++ c# cobol fortran bash
    git docker helm terraform ansible puppet kubectl nginx envoy haproxy linux ubuntu debian windows macos ios android
    grpc graphql rest soap http https tcp udp tls ssl ssh sftp ftp smtp dns json xml yaml csv pdf html css sql api apis
    sdk cli ui url urls uri id ids cpu gpu ram jvm jwt oauth oidc saml sso vpn vpc cdn ci cd pr prs sla slo sms etl crud
    p50 p95 p99 ttl uuid avro protobuf parquet cron cronjob systemd npm gradle maven webhook websocket adr rfc qa db vm
    ip os ok faq pii pci gdpr mfa 2fa iam mtls otlp jdbc odbc dlq ml ai llm readme
""")
VENDORS = words("""
    stripe adyen paypal braintree worldpay klarna plaid gocardless twilio vonage sendgrid mailgun mailchimp postmark
    okta auth0 salesforce hubspot zendesk intercom datadog splunk sentry pagerduty cloudflare fastly akamai github
    gitlab snowflake segment algolia mapbox docusign shopify netsuite workday experian equifax openai anthropic firebase
    xero quickbooks avalara onfido google_maps
""")
MAKERS = words("amazon google microsoft apache apple oracle ibm sap adobe cisco")  # "Amazon Cognito" is no person
CLOUDS = words("aws azure gcp heroku")
# Endings of identifiers that are files, settings and errors, so never systems.
ARTEFACT_ENDINGS = words("""
    yaml yml json toml ini conf cfg md txt py rb js ts go rs sh java xml csv html erb lock env tf log pem properties
    error exception url uri key token secret timeout id enabled disabled path dir port size limit seconds ms count flag
    mode level version name password ttl at max min
""")

GIVEN_NAMES = words("""
    aaron abdul abigail adam aditi adrian ahmed aiden aisha akira alan alastair albert alejandro alex alexander
    alexandra ali alice alicia alison amanda amara amelia amina amir amit amy ana ananya anders andre andrea andrew andy
    angela anika anita anjali ann anna anne anthony antonio aoife arjun arthur asha astrid ayesha barbara beatriz ben
    benjamin beth bianca bob brenda brian bruno callum camille carl carla carlos carmen carol caroline catherine charles
    charlie charlotte chen chloe chris christine christopher claire clara colin connor craig dan dana daniel daniela
    dave david deb deborah deepa deepak dennis diana diego dmitri donna duncan eduardo edward eleanor elena eli
    elizabeth ella ellen emeka emily emma eric erik erin esther ethan eva farah fatima felix fernando fiona francesca
    freya gabriel gareth gary george giulia gordon graham greg hana hannah hans harriet harry hassan heather helen
    henrik henry hiro hugh hugo ian ibrahim ilse imogen imran ines ingrid irene isaac isabel ivan jack jacob jake jamal
    james jamie jan jane janet jason javier jean jeff jen jennifer jenny jeremy jess jessica jim joanna joao joe johan
    john jon jonas jonathan jordan jorge jose joseph josh joshua juan julia julian julie karen karim kate katherine
    katie keith kelly ken kenji kevin kim kofi kwame kyle lars laura lauren layla leah lee leila lena leo liam linda
    lisa liz louise luca lucas lucia lucy luis luke magnus malik marco marcus margaret maria marie marta martin mary
    mateo matt matthew maya megan mei melanie melissa michael michelle miguel mike mira miriam mohammed monica nadia
    nancy naomi natalie natasha nathan neha neil niamh nicholas nick nicole nigel nikhil nina noah noor nora olga oliver
    olivia omar oscar owen pablo patricia patrick paul paula pedro pete peter philip pierre pooja priya rachel rafael
    rahul raj rajesh ravi rebecca ricardo richard rob robert rohan rosa ruth ryan sam samantha samir samuel sandra
    sanjay sara sarah scott sean sergei simon siobhan sofia sophia sophie stefan stephanie stephen steve steven stuart
    susan sven tanya tara tariq teresa theo thomas tim tina tobias tom tomas tomasz tony tyler vanessa victor victoria
    vikram wei wen william yasmin yuki yusuf zainab zara zoe
""")
