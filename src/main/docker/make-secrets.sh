#!/bin/sh
# Makes the demo stack's keys and passwords, once, under the directory that it is given.
# The files under service/ are named after the settings that they hold.
set -eu
cd "$1"

generate() {
  [ -s "$1" ] || printf '%s\n' "$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')" >"$1"
}

generate service/balance.api-keys.admin
generate service/balance.api-keys.monitor
generate service/spring.datasource.password
generate service/spring.data.redis.password
generate monitoring/grafana-password
cat service/balance.api-keys.monitor >monitoring/monitor-key

cat <<'TEXT'
Console     http://localhost:8080  key: docker compose exec balance-a cat /secrets/balance.api-keys.admin
Grafana     http://localhost:3000  user admin, password: docker compose exec grafana cat /secrets/grafana-password
Prometheus  http://localhost:9090
TEXT
