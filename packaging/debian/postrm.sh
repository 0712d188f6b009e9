#!/bin/sh
# Even a purge leaves the server's data: players know it by its key, which cannot be made again.
set -e
if [ "$1" = purge ]; then
    deb-systemd-helper purge juggler-server.service >/dev/null || true
fi
if [ -z "${DPKG_ROOT:-}" ] && [ -d /run/systemd/system ]; then
    systemctl --system daemon-reload >/dev/null || true
fi
