#!/bin/sh
# The unit is neither enabled nor started: the client depends on this package, and installing a game
# must not open a port. An upgrade restarts a server that is running.
set -e
[ "$1" = configure ] || exit 0
deb-systemd-helper update-state juggler-server.service >/dev/null || true
if [ -z "${DPKG_ROOT:-}" ] && [ -d /run/systemd/system ]; then
    systemctl --system daemon-reload >/dev/null || true
    if [ -n "${2:-}" ]; then
        deb-systemd-invoke try-restart juggler-server.service >/dev/null || true
    fi
fi
