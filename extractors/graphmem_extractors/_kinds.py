"""The entity type that a catalogue's or a diagram's own words point to."""

import re
import unicodedata


def labelled(**groups: str) -> dict[str, str]:
    """Map each word to the name of its group. An underscore joins the words of one item."""
    return {word.replace("_", " "): label for label, text in groups.items() for word in text.split()}


TYPE_NOUNS = labelled(
    service="""
        service svc microservice api app application worker job daemon gateway gw proxy portal frontend backend ui
        engine bot scheduler processor adapter connector component system tool website web console pipeline cronjob
        lambda importer exporter router collector consumer producer
    """,
    datastore="database db datastore store cache bucket warehouse lake index schema pg kv keyspace storage replica sql",
    topic="topic queue stream bus events mq dlq",
    host="host cluster machine node vm rack datacenter datacentre dc region k8s",
    external="vendor provider supplier saas partner",
    team="team squad tribe guild crew",
)
# Products that systems are built from.
ENGINES = labelled(
    datastore="""
        postgres postgresql postgis mysql mariadb oracle sqlite mongodb mongo cassandra scylla scylladb redis valkey
        memcached elasticsearch opensearch solr clickhouse dynamodb documentdb cockroachdb couchdb influxdb timescaledb
        timescale neo4j s3 gcs minio rds aurora db2 mssql etcd hbase bigtable spanner redshift bigquery ceph
    """,
    topic="kafka rabbitmq sqs sns nats pulsar kinesis activemq pubsub mqtt amazonmq redpanda",
    host="kubernetes openshift nomad ecs ec2 eks gke aks vmware fargate",
)


def suggested_type(name: str) -> str | None:
    """From the last word of a name, such as `orders-queue`, or the first of "Team Ash"."""
    words = words_in(name) or [""]
    return "team" if words[0] == "team" and words[1:] else ENGINES.get(words[-1]) or TYPE_NOUNS.get(words[-1])


def words_in(text: str) -> list[str]:
    words = re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKC", text).casefold())
    return [word for word in words if not word.isdigit()]
