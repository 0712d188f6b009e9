# docker compose -f deploy/compose.yml up                  a server
# docker compose -f deploy/compose.yml --profile load up   with load testers and Prometheus
x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  server:
    <<: *confined
    image: localhost/juggler
    build: ..
    restart: unless-stopped
    # Longer than --drain-seconds, so that SIGKILL never cuts a drain or the last checkpoints short.
    stop_grace_period: 45s
    environment:
      JUGGLER_NAME: ${JUGGLER_NAME:-Juggler}
      JUGGLER_LOG_FORMAT: json
      JUGGLER_MAX_PER_ADDRESS: ${JUGGLER_MAX_PER_ADDRESS:-64}
    ports:
      - "7460:7460/udp"
      - "127.0.0.1:7480:7480" # Plain HTTP, so the token must not cross a network.
    volumes:
      - data:/data
      # A game of your own joins the bundled ones like this:
      # - /srv/my-game:/usr/local/share/juggler/games/my-game:ro

  load:
    <<: *confined
    image: localhost/juggler
    profiles: [load]
    entrypoint: [juggler-load, "server:7460"]
    command:
      - --game=${LOAD_GAME:-arena}
      - --matches=${LOAD_MATCHES:-5}
      - --players=${LOAD_PLAYERS:-8}
      - --seconds=${LOAD_SECONDS:-300}
    deploy:
      replicas: 2
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

  # Hands the token to Prometheus, which has no business with the key that lies beside it.
  token:
    image: localhost/juggler
    profiles: [load]
    user: root
    read_only: true
    network_mode: none
    entrypoint: [install, --mode=444, /data/admin-token, /run/secrets/juggler-token]
    healthcheck:
      disable: true
    volumes:
      - data:/data:ro
      - token:/run/secrets
    depends_on:
      server:
        condition: service_healthy

  prometheus:
    <<: *confined
    image: docker.io/prom/prometheus:v2.53.0
    profiles: [load]
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - token:/run/secrets:ro
      - prometheus:/prometheus
    depends_on:
      token:
        condition: service_completed_successfully

volumes:
  data:
  token:
  prometheus:
