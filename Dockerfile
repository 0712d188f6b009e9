# The server, the load tester and the bundled games. docs/hosting.md tells how to run the image.
# BASE is any image of Debian 12.
ARG BASE=docker.io/library/debian:bookworm-slim

# A stage of its own, so that a change to the other lists does not install the compiler again.
FROM ${BASE} AS list
COPY scripts/packages.sh /
RUN bash -c 'source /packages.sh && echo "${SERVER_LIBRARIES[@]}"' >/build-packages

FROM ${BASE} AS build
COPY --from=list /build-packages /
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive xargs -a /build-packages \
    apt-get install -y -qq --no-install-recommends gcc cmake ninja-build pkg-config
WORKDIR /source
COPY . .
RUN cmake --preset release -DJUGGLER_CLIENT=OFF -DCMAKE_INSTALL_PREFIX=/usr/local \
 && cmake --build build/release \
 && DESTDIR=/staged cmake --install build/release --component server --strip
# The programs themselves say which libraries the image needs, but for libcurl, which is loaded only
# in a fleet.
RUN objdump -p /staged/usr/local/bin/* | awk '$1 == "NEEDED" { print "*/" $2 }' >/libraries \
 && echo '*/libcurl.so.4' >>/libraries \
 && xargs -a /libraries dpkg-query --search >/owners \
 && cut -d: -f1 /owners | sort -u >/run-packages

FROM ${BASE}
LABEL org.opencontainers.image.title="Juggler" \
      org.opencontainers.image.description="Multiplayer 2D game server and its load tester"
COPY --from=build /run-packages /tmp/
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive xargs -a /tmp/run-packages \
    apt-get install -y -qq --no-install-recommends \
 && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/run-packages \
 && groupadd --gid 7460 juggler \
 && useradd --uid 7460 --gid 7460 --home-dir /data --shell /usr/sbin/nologin juggler \
 && install -d -o juggler -g juggler -m 700 /data
COPY --from=build /staged/usr/local /usr/local

# Numbers, since Kubernetes cannot tell from a name that a user is not root.
USER 7460:7460
WORKDIR /data
VOLUME /data
ENV JUGGLER_DATA=/data JUGGLER_HTTP=0.0.0.0:7480
EXPOSE 7460/udp 7480/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["juggler-server", "health"]
ENTRYPOINT ["juggler-server"]
CMD ["serve"]
