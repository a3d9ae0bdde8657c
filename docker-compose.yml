# The team server. Copy .env.example to .env, and set the host name in it. docs/team-server.md has the rest.

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

x-concord: &concord
  <<: *service
  build: .
  init: true
  env_file: .env
  environment:
    CONCORD_BASE_URL: https://${CONCORD_HOST:?Set it in .env, like CONCORD_HOST=concord.example.org}
    CONCORD_DATA_DIR: /data
    CONCORD_DATABASE_URL: postgresql://concord@postgres:5432/concord
    CONCORD_DATABASE_PASSWORD_FILE: /secrets/database-password
    CONCORD_REDIS_URL: redis://redis:6379/0
    CONCORD_REDIS_PASSWORD_FILE: /secrets/redis-password
    CONCORD_SECRET_KEY_FILE: /secrets/secret-key
    CONCORD_LOG_LEVEL: ${CONCORD_LOG_LEVEL:-info}
  # `default` is the way out, to the mail server and the identity provider.
  networks: [default, private]
  volumes:
    - data:/data
    - secrets:/secrets:ro
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-store: &store
  <<: *service
  # Concord's group, which can read the two passwords but not the secret key.
  group_add: ["1000"]
  networks: [private]
  depends_on:
    secrets: {condition: service_completed_successfully}

services:
  proxy:
    <<: *service
    build: deploy
    command: [caddy, run, --config, /etc/caddy/Caddyfile, --adapter, caddyfile]
    # The image marks the program with this capability, and it does not start without it.
    cap_add: [NET_BIND_SERVICE]
    environment:
      CONCORD_HOST: ${CONCORD_HOST}
      CONCORD_TLS: ${CONCORD_TLS:-automatic}
    ports:
      - ${CONCORD_PUBLISH_HTTP:-80}:80
      - ${CONCORD_PUBLISH_HTTPS:-443}:443
    volumes:
      - proxy:/data
      - ./deploy/certificates:/certificates:ro
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: [CMD-SHELL, "wget -q -Y off -O /dev/null http://127.0.0.1:8080/"]
      interval: 10s

  web:
    <<: *concord
    command: [concord, serve, --host, 0.0.0.0, --port, "8000", --processes, "2", --no-worker]
    healthcheck:
      test:
        - CMD-SHELL
        - no_proxy=127.0.0.1 python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"
      interval: 10s
      timeout: 10s
      start_period: 10m # An upgrade migrates the database first.

  worker:
    <<: *concord
    command: [concord, worker, --heartbeat, /tmp/heartbeat]
    healthcheck:
      test: [CMD-SHELL, find /tmp/heartbeat -mmin -1 | grep -q .]
      interval: 30s
      start_period: 10m

  postgres:
    <<: *store
    image: postgres:17
    user: postgres
    shm_size: 256m
    environment:
      POSTGRES_USER: concord
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    volumes:
      - postgres:/var/lib/postgresql/data
      - secrets:/secrets:ro
    healthcheck:
      # Over TCP, because the server that first fills the volume listens only on a socket.
      test: [CMD-SHELL, pg_isready --quiet --host 127.0.0.1 --port 5432 --username concord]
      interval: 5s
      start_period: 60s

  redis:
    <<: *store
    image: redis:7
    user: redis
    # Nothing here needs to last: jobs are rows in the database, and are queued again.
    command: [redis-server, /secrets/redis.conf, --port, "6379", --save, ""]
    volumes:
      - secrets:/secrets:ro
    healthcheck:
      test: [CMD-SHELL, REDISCLI_AUTH=$$(cat /secrets/redis-password) redis-cli -p 6379 ping | grep -q PONG]
      interval: 5s

  secrets:
    <<: *service
    build: .
    command: [python, -m, reviewapp.team_secrets, /secrets, /data]
    restart: "no"
    env_file: .env
    network_mode: none
    volumes:
      - data:/data
      - secrets:/secrets

networks:
  private:
    internal: true

volumes:
  data:
  postgres:
  proxy:
  secrets:
