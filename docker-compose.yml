# Every service in a container of its own. The secrets go in .env: see docs/operator/deploy.md.
name: teddy

x-settings: &settings
  TEDDY_DATABASE_URL: postgresql://teddy@postgres:5432/teddy
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
  TEDDY_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env, in letters and digits}@redis:6379/0
  TEDDY_ADMIN_TOKEN: ${TEDDY_ADMIN_TOKEN:?set it in .env}
  TEDDY_MODEL_URL: ${TEDDY_MODEL_URL:-}
  TEDDY_MODEL: ${TEDDY_MODEL:-}
  TEDDY_MODEL_API_KEY: ${TEDDY_MODEL_API_KEY:-}
  TEDDY_UPLOAD_LIMIT_MB: ${TEDDY_UPLOAD_LIMIT_MB:-200} # An upload lies in /tmp, which is memory.
  # These describe the container's inside, whatever .env says of the host.
  TEDDY_HOME: /tmp/teddy
  TEDDY_HOST: 0.0.0.0
  TEDDY_PORT: 8330
  TEDDY_FLOWER_PORT: 5555
  TEDDY_PROBE_FILE: /tmp/alive

x-logging: &logging
  driver: local # It rotates its files, which the default one does not.

x-teddy: &teddy
  build: .
  env_file:
    - {path: .env, required: false}
  environment: *settings
  extra_hosts: ["host.docker.internal:host-gateway"]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging

x-service: &service
  <<: *teddy
  restart: unless-stopped
  # Longer than TEDDY_SEND_TIMEOUT, so that a send ends and is recorded.
  stop_grace_period: 60s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-check: &check
  interval: 30s
  timeout: 20s
  start_period: 2m

x-get: &get import sys, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(sys.argv[1])

x-worker: &worker
  <<: *service
  healthcheck:
    <<: *check
    test: [CMD, teddy, probe]

services:
  postgres:
    image: postgres:17-bookworm
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: teddy
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256m
    healthcheck:
      <<: *check
      # Over TCP, since the server that sets up a new volume listens on a socket file only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=teddy]
    restart: unless-stopped
    logging: *logging

  # It holds only nudges, so it keeps nothing on disk.
  redis:
    image: redis:7-bookworm
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      <<: *check
      test: [CMD, redis-cli, -e, ping]
    restart: unless-stopped
    logging: *logging

  migrate:
    <<: *teddy
    command: [teddy, migrate]
    depends_on:
      postgres: {condition: service_healthy}

  scheduler:
    <<: *worker
    command: [teddy, serve, scheduler]

  proposal:
    <<: *worker
    command: [teddy, serve, proposal]

  heartbeat:
    <<: *worker
    command: [teddy, serve, heartbeat]

  delivery:
    <<: *worker
    command: [teddy, serve, delivery]

  status:
    <<: *worker
    command: [teddy, serve, status]

  intake:
    <<: *worker
    command: [teddy, serve, intake]

  web:
    <<: *service
    command: [teddy, serve, web]
    ports: ["127.0.0.1:${TEDDY_PORT:-8330}:8330"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, *get, "http://127.0.0.1:8330/readyz"]

  flower:
    <<: *service
    command: [teddy, serve, flower]
    ports: ["127.0.0.1:${TEDDY_FLOWER_PORT:-5555}:5555"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, *get, "http://127.0.0.1:5555/healthcheck"]

volumes:
  postgres:
