# The demo stack: two instances behind one port, with PostgreSQL, Redis, Kafka, Prometheus and Grafana.
#
#   docker compose up
#   docker compose exec balance-a cat /secrets/balance.api-keys.admin    # the key for localhost:8080
#   docker compose down --volumes                                        # removes the data and the keys

x-after-secrets: &after-secrets
  secrets:
    condition: service_completed_successfully

x-probe: &probe
  interval: 5s
  timeout: 10s
  retries: 5
  start_period: 90s

x-instance: &instance
  build:
    context: .
    dockerfile: src/main/docker/Dockerfile
  environment:
    SPRING_CONFIG_IMPORT: configtree:/secrets/
    SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/balance
    SPRING_DATASOURCE_USERNAME: balance
    SPRING_DATA_REDIS_HOST: redis
    SPRING_KAFKA_BOOTSTRAP_SERVERS: kafka:9092
    BALANCE_FEED_ENABLED: "true"
  volumes:
    - service-secrets:/secrets:ro
  mem_limit: 1g
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 40s
  # Redis and Kafka are not waited for: each joins when it is there.
  depends_on:
    <<: *after-secrets
    postgres:
      condition: service_healthy

services:
  secrets:
    image: &redis-image redis:8.10.3-alpine # Any shell would do, and this one is pulled anyway.
    entrypoint: [sh, /make-secrets.sh, /secrets]
    network_mode: none
    volumes:
      - ./src/main/docker/make-secrets.sh:/make-secrets.sh:ro
      - service-secrets:/secrets/service
      - monitoring-secrets:/secrets/monitoring

  proxy:
    image: haproxy:3.2.25-alpine
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - ./src/main/docker/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/actuator/health/readiness"]
    depends_on:
      balance-a:
        condition: service_healthy
      balance-b:
        condition: service_healthy

  balance-a:
    <<: *instance
    hostname: balance-a

  balance-b:
    <<: *instance
    hostname: balance-b

  postgres:
    image: postgres:18.7-alpine
    environment:
      POSTGRES_USER: balance
      POSTGRES_PASSWORD_FILE: /secrets/spring.datasource.password
    volumes:
      - service-secrets:/secrets:ro
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *probe
      # Over TCP, which the server that only sets the database up does not listen on.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, balance]
    depends_on: *after-secrets

  redis:
    image: *redis-image
    user: redis
    command:
      - sh
      - -c
      - >-
        exec redis-server --requirepass "$$(cat /secrets/spring.data.redis.password)"
        --save '' --maxmemory 256mb --maxmemory-policy allkeys-lru
    volumes:
      - service-secrets:/secrets:ro
    healthcheck:
      <<: *probe
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$(cat /secrets/spring.data.redis.password)" redis-cli ping | grep -q PONG']
    depends_on: *after-secrets

  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_HEAP_OPTS: -Xmx384m
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *probe
      interval: 20s
      timeout: 30s
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:9092"]

  prometheus:
    image: prom/prometheus:v3.16.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./src/main/docker/prometheus:/etc/prometheus:ro
      - monitoring-secrets:/secrets:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
    depends_on: *after-secrets

  grafana:
    image: grafana/grafana:13.3.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/grafana-password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/balance-service.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_LOG_LEVEL: warn
    volumes:
      - ./src/main/docker/grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./src/main/docker/grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
      - monitoring-secrets:/secrets:ro
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
    depends_on: *after-secrets

volumes:
  service-secrets:
  monitoring-secrets:
  postgres:
  kafka:
  prometheus:
