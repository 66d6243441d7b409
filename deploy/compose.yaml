# PostgreSQL, two nodes, and Caddy for HTTPS. It reads DOMAIN, ADMIN_TOKEN and DATABASE_PASSWORD from a file .env beside
# it; docs/guides/hosting.md has the commands.
name: highball

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  depends_on:
    postgres:
      condition: service_healthy
  networks: [inside]
  restart: unless-stopped
  # Time to save its layouts and hand them over.
  stop_grace_period: 15s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536
  logging: &rotated
    driver: local

x-settings: &settings
  HIGHBALL_ADMIN_TOKEN: ${ADMIN_TOKEN:?put 16 or more random characters in .env}
  HIGHBALL_DATABASE: postgres://highball:${DATABASE_PASSWORD:?put random letters and digits in .env}@postgres/highball
  HIGHBALL_PUBLIC_URL: https://${DOMAIN:?put the name of this host in .env}
  HIGHBALL_TRUSTED_PROXY: &subnet 10.213.0.0/24
  # A backup is put together here. It is the image's volume, and the only place that a node can write to.
  TMPDIR: /var/lib/highball

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: highball
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    healthcheck:
      # Over TCP: while the image makes the database, a temporary server answers on the Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=highball]
      interval: 2s
      retries: 30
    networks: [inside]
    volumes: ["database:/var/lib/postgresql/data"]
    shm_size: 256mb
    restart: unless-stopped
    logging: *rotated

  node1:
    <<: *node
    environment:
      <<: *settings
      HIGHBALL_ADVERTISE: http://node1:8080

  node2:
    <<: *node
    environment:
      <<: *settings
      HIGHBALL_ADVERTISE: http://node2:8080

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
      NODES: node1:8080 node2:8080
      HEALTH_URI: /readyz
    ports: ["80:80", "443:443", "443:443/udp"]
    networks: [inside, outside]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    ulimits:
      nofile: 131072
    restart: unless-stopped
    logging: *rotated

networks:
  # Nodes speak plain HTTP to each other, so only Caddy has a way in or out.
  inside:
    internal: true
    ipam:
      config:
        - subnet: *subnet
  # Without IPv6 here, all who come by it would seem to have one address.
  outside:
    enable_ipv6: true

volumes:
  database:
  certificates:
