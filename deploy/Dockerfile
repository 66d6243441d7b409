# From the repository's root:
#   docker build -f deploy/Dockerfile -t highball .
#   docker run -d --name highball -p 8080:8080 -v highball:/var/lib/highball highball
#   docker logs highball    # shows the administrator's token, on the first start only

FROM rust:1.95-bookworm AS build
COPY --from=node:22-bookworm /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH
WORKDIR /src
COPY . .
RUN cargo build --release --locked -p highball-server -p highball-client

FROM debian:bookworm-slim
RUN useradd --system --uid 10001 --create-home --home-dir /var/lib/highball highball
COPY --from=build /src/target/release/highball-server /src/target/release/highball /usr/local/bin/
USER highball
WORKDIR /var/lib/highball
VOLUME /var/lib/highball
ENV HIGHBALL_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["highball-server"]
