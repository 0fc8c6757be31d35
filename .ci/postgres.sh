# A throw-away PostgreSQL from Debian, on loopback. The tests find it in CARDFORGE_TEST_POSTGRES.

# The server refuses to run as root.
as_owner() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

start_postgres() {
  if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql >/dev/null
  fi
  postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
  postgres_home=$(as_owner mktemp -d -p /tmp)
  local port password
  port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
  password=$(python3 -c 'import secrets; print(secrets.token_hex())')
  echo "$password" | as_owner tee "$postgres_home/password" >/dev/null
  as_owner "$postgres_bin/initdb" --pgdata "$postgres_home/data" --username cardforge \
    --pwfile "$postgres_home/password" --auth scram-sha-256 --encoding UTF8 --locale C >/dev/null
  as_owner "$postgres_bin/pg_ctl" start --silent --wait --pgdata "$postgres_home/data" \
    --log "$postgres_home/log" \
    --options "-c listen_addresses=127.0.0.1 -c port=$port -c unix_socket_directories= -c fsync=off"
  export CARDFORGE_TEST_POSTGRES="postgresql://cardforge:$password@127.0.0.1:$port/postgres"
}

stop_postgres() {
  [ -n "${postgres_home:-}" ] || return 0
  as_owner "$postgres_bin/pg_ctl" stop --silent --mode immediate --pgdata "$postgres_home/data" || true
  rm -rf "$postgres_home"
}
