# From the repository's root:
#   docker build -f deploy/Dockerfile -t highball .
#   docker run -d --name highball -p 8080:8080 -v highball:/var/lib/highball highball
#   docker logs highball    # shows the administrator's token, on the first start only

FROM rust:1.95-bookworm AS build
COPY --from=node:22-bookworm /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH
WORKDIR /src
COPY . .
# The build only warns if it could not make the page, so look for it.
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/src/target \
    cargo build --release --locked -p highball-server -p highball-client \
    && grep -q /assets/index- target/release/highball-server \
    && install -s target/release/highball-server target/release/highball /usr/local/bin/

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/highball highball
COPY --from=build /usr/local/bin/highball-server /usr/local/bin/highball /usr/local/bin/
USER 10001
WORKDIR /var/lib/highball
VOLUME /var/lib/highball
ENV HIGHBALL_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["curl", "-fsS", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["highball-server"]
