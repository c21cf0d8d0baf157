# Set POSTGRES_PASSWORD and TURNMARK_SECRET_KEY in .env, each from: openssl rand -hex 32
x-turnmark: &turnmark
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://turnmark:${POSTGRES_PASSWORD:?}@postgres/turnmark
    REDIS_URL: redis://valkey:6379/0
    TURNMARK_SECRET_KEY: ${TURNMARK_SECRET_KEY:?}
    TURNMARK_PUBLIC_URL: ${TURNMARK_PUBLIC_URL:-http://localhost:8000}
    TURNMARK_LOG_FORMAT: json
  depends_on:
    migrate: {condition: service_completed_successfully}
    valkey: {condition: service_started}

services:
  web:
    <<: *turnmark
    command: web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
  interactive:
    <<: *turnmark
    command: worker --queue interactive
  bulk:
    <<: *turnmark
    command: worker --queue bulk
    deploy: {replicas: 2}
  migrate:
    <<: *turnmark
    command: migrate
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
  postgres:
    image: postgres:18
    restart: unless-stopped
    # An error would otherwise put the failing statement and row in the log.
    command: -c log_min_error_statement=panic -c log_error_verbosity=terse -c jit=off
    environment:
      POSTGRES_USER: turnmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username turnmark
      interval: 2s
      retries: 30
  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    command: ["valkey-server", "--save", ""]

volumes:
  database:
