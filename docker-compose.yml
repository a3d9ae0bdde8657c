# The team setup. docs/running.md describes the variables, which can go in a .env file.

x-concord: &concord
  build: .
  init: true
  restart: unless-stopped
  environment:
    CONCORD_BASE_URL: ${CONCORD_BASE_URL:-http://127.0.0.1:8000}
    CONCORD_DATABASE_URL: postgresql://concord:${CONCORD_DATABASE_PASSWORD:-concord}@postgres/concord
    CONCORD_REDIS_URL: redis://redis/0
  volumes:
    - data:/data

services:
  web:
    <<: *concord
    command: [concord, serve, --host, 0.0.0.0, --no-worker]
    ports:
      - ${CONCORD_PUBLISH:-127.0.0.1:8000}:8000
    networks: [default, private]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD-SHELL, "python -c \"import urllib.request as r; r.urlopen('http://127.0.0.1:8000/accounts/login/')\""]
      interval: 10s
      timeout: 5s
      start_period: 60s

  worker:
    <<: *concord
    command: [concord, worker, --heartbeat, /tmp/heartbeat]
    networks: [private]
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: [CMD-SHELL, find /tmp/heartbeat -mmin -1 | grep -q .]
      interval: 30s
      start_period: 30s

  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: concord
      POSTGRES_PASSWORD: ${CONCORD_DATABASE_PASSWORD:-concord}
    networks: [private]
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that first fills the volume listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, concord]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    # Nothing here needs to last: jobs are rows in the database, and are queued again.
    command: [redis-server, --save, ""]
    networks: [private]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

networks:
  private:
    internal: true

volumes:
  data:
  postgres:
