name: figtriage

x-figtriage: &figtriage
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgresql://figtriage@postgres/figtriage
    PGPASSWORD: ${POSTGRES_PASSWORD:?Copy .env.example to .env and set POSTGRES_PASSWORD}
    REDIS_URL: redis://redis
    FIGTRIAGE_PUBLIC_URL: ${FIGTRIAGE_PUBLIC_URL:-http://127.0.0.1:8000}
    FIGTRIAGE_LOG_LEVEL: ${FIGTRIAGE_LOG_LEVEL:-INFO}
    OMP_NUM_THREADS: ${OMP_NUM_THREADS:-1}
  volumes:
    - data:/data
  logging:
    driver: local # rotates its files

x-worker: &worker
  <<: *figtriage
  depends_on:
    web: # which migrates the database
      condition: service_healthy
  healthcheck:
    test: [CMD, figtriage, check_heartbeat]
    interval: 60s
    start_period: 60s

x-gpu-worker: &gpu-worker
  <<: *worker
  profiles: [gpu]
  build:
    context: .
    args:
      TORCH: cuda
  deploy:
    resources:
      reservations:
        devices:
          - driver: nvidia
            count: 1
            capabilities: [gpu]

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: figtriage
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Copy .env.example to .env and set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image first runs a passing server that listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=figtriage]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # its messages only wake workers, so there is nothing to keep
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  web:
    <<: *figtriage
    command: [web, "--bind=0.0.0.0:8000"]
    ports:
      - "127.0.0.1:8000:8000"
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 10s
      start_period: 10m # an upgrade may migrate large tables

  scheduler:
    <<: *worker
    command: [scheduler]

  fetch:
    <<: *worker
    command: [worker, fetch]

  pdf:
    <<: *worker
    command: [worker, pdf, --processes=2]

  panels:
    <<: *worker
    command: [worker, panels]

  ranking:
    <<: *worker
    command: [worker, ranking]

  training:
    <<: *worker
    command: [worker, training]

  gpu:
    <<: *gpu-worker
    command: [worker, panels]

  gpu-training:
    <<: *gpu-worker
    command: [worker, training]

volumes:
  data:
  database:
