# Neo4j with the managed server's safety settings, and Browser. See docs/server.md.
name: kgplatform

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - "127.0.0.1:${BOLT_PORT:-7687}:7687"
      - "127.0.0.1:${BROWSER_PORT:-7474}:7474"
    volumes:
      - data:/data
    # The image turns these into settings: `_` stands for a dot, and `__` for an underscore.
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to eight characters or more}"

      # Nothing leaves this machine.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"

      # No query reads a file or a URL.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: "0.0.0.0/0,::/0"
      NEO4J_server_directories_import: "import"

      # A query is stopped soon after its time limit.
      NEO4J_db_transaction_monitor_check_interval: "500ms"

      NEO4J_server_memory_heap_max__size: "${KG_SERVER_HEAP:-2g}"
      NEO4J_server_memory_pagecache_size: "1g"
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://localhost:7474"]
      interval: 3s
      retries: 60

volumes:
  data:
