# One server beside a validator, on the host's 127.0.0.1:50051:
#
#     PLATFORM_URL=https://... docker compose -f deploy/compose.yaml up --detach --build
name: truthscore

services:
  truthscore:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: truthscore
    # A published port would need the server to listen beyond loopback, and so TLS.
    network_mode: host
    environment:
      TRUTHSCORE_METRICS_LISTEN: 127.0.0.1:9464
      TRUTHSCORE_JOBS: "2"
      # Passed on from the host, if set there.
      TRUTHSCORE_TOKEN:
      PLATFORM_URL:
      MINOS_OVERCALL_STRICT:
    volumes:
      - state:/state
    read_only: true
    tmpfs:
      - /tmp:mode=1777,size=1g
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true
    mem_limit: 13g # two jobs of 4 GiB, the spare one, and the server
    pids_limit: 1024
    stop_grace_period: 75s # longer than the drain
    restart: unless-stopped

volumes:
  state:
