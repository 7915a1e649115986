from graphmem.testing import graphmem_client, graphmem_clock, graphmem_config, graphmem_snapshot  # noqa: F401
