# Greffier on PostgreSQL. Both secrets go in .env, beside this file: see docs/operations.md.
# The profiles `https` and `discord` add automatic HTTPS and the Discord bot: see docs/play-online.md.
name: greffier

services:
  server:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      GREFFIER_DATABASE: postgresql://greffier@postgres/greffier
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      GREFFIER_ADMIN_KEY: ${GREFFIER_ADMIN_KEY:?set GREFFIER_ADMIN_KEY in .env}
      GREFFIER_BACKUPS: ${GREFFIER_BACKUPS:-/greffier/data/backups}
      GREFFIER_METRICS_TOKEN: ${GREFFIER_METRICS_TOKEN:-}
      GREFFIER_PUBLIC_URL: ${GREFFIER_PUBLIC_URL:-}
      GREFFIER_ALLOWED_ORIGINS: ${GREFFIER_ALLOWED_ORIGINS:-}
      GREFFIER_RATE_LIMIT: ${GREFFIER_RATE_LIMIT:-}
      GREFFIER_PUSH: ${GREFFIER_PUSH:-}
      GREFFIER_PUSH_CONTACT: ${GREFFIER_PUSH_CONTACT:-}
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
    ports:
      - "${GREFFIER_PUBLISH:-127.0.0.1:8765}:8765"
    volumes:
      - server:/greffier/data
    # Longer than the ten seconds that the server gives to requests under way.
    stop_grace_period: 20s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: greffier
      POSTGRES_DB: greffier
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: the temporary server that sets up a new volume answers on its Unix socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=greffier]
      interval: 5s
      timeout: 5s
      retries: 12

  caddy:
    profiles: [https]
    image: caddy:2
    restart: unless-stopped
    depends_on: [server]
    # Caddy would read a final slash as a path, and serve that one page alone.
    command:
      - sh
      - -c
      - GREFFIER_PUBLIC_URL=$${GREFFIER_PUBLIC_URL%/} exec caddy run --config /etc/caddy/Caddyfile --adapter caddyfile
    environment:
      GREFFIER_PUBLIC_URL: ${GREFFIER_PUBLIC_URL:-https://localhost}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    security_opt: ["no-new-privileges:true"]

  discord:
    profiles: [discord]
    build: .
    command: [discord, bot]
    restart: unless-stopped
    depends_on:
      server:
        condition: service_healthy
    environment:
      # Compose would ask for a required variable even with this profile off. The bot names it if it is empty.
      GREFFIER_DISCORD_TOKEN: ${GREFFIER_DISCORD_TOKEN:-}
      GREFFIER_SERVER: http://server:8765
    volumes:
      - discord:/greffier/data
    healthcheck:
      disable: true # The image's own asks for a server.
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  server:
  postgres:
  caddy:
  discord:
