# docs/deploy.md says how to make the .env file that this needs.
name: sepset

x-locked-down: &locked-down
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [private]
  logging: {driver: local}

x-sepset: &sepset
  <<: *locked-down
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  stop_grace_period: 15s
  tmpfs: [/tmp, "/var/lib/sepset:uid=10001,gid=10001,mode=0700"]
  volumes: ["kernels:/var/cache/sepset"]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}
  environment: &settings
    SEPSET_DATABASE_URL: postgresql://sepset:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/sepset
    SEPSET_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis/0
    SEPSET_MEMORY_LIMIT: 4GiB
    SEPSET_THREADS: "2"

services:
  postgres:
    <<: *locked-down
    image: postgres:15-bookworm
    user: postgres
    command: [postgres, -c, max_connections=200, -c, shared_buffers=512MB]
    environment:
      POSTGRES_USER: sepset
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sepset]
      interval: 5s
      start_period: 1m
    deploy: {resources: {limits: {cpus: "2", memory: 2g}}}

  redis:
    <<: *locked-down
    image: redis:7-bookworm
    user: redis
    # Messages only wake workers, so nothing is worth saving.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in deploy/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in deploy/.env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
    deploy: {resources: {limits: {cpus: "0.5", memory: 128m}}}

  migrate:
    <<: *sepset
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}
    deploy: {resources: {limits: {cpus: "1", memory: 512m}}}

  api:
    <<: *sepset
    command: [serve, --host, 0.0.0.0, --workers, "0"]
    environment:
      <<: *settings
      SEPSET_ADMIN_TOKEN: ${SEPSET_ADMIN_TOKEN:?set it in deploy/.env}
    # For SEPSET_PUBLIC_URL, SEPSET_WEBHOOK_HOSTS and single sign-on.
    env_file: [{path: api.env, required: false}]
    networks: [private, public]
    ports: ["${SEPSET_LISTEN:-127.0.0.1:8000}:8000"]
    deploy: {resources: {limits: {cpus: "2", memory: 6g}}}

  worker:
    <<: *sepset
    command: [worker, --workers, "1"]
    healthcheck:
      # The sweeper touches this file whenever it has reached the database.
      test: [CMD-SHELL, "find /var/lib/sepset/swept -mmin -1 | grep -q ."]
      interval: 10s
      start_period: 10m
    deploy:
      replicas: 2
      resources: {limits: {cpus: "2", memory: 6g}}

networks:
  private: {internal: true}
  public: {}

volumes:
  database: {}
  kernels: {}
