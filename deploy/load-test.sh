#!/usr/bin/env bash
# Builds the image with buildah, and load-tests a server in one container from another.
set -euo pipefail

IMAGE=localhost/juggler
SERVER_ADDRESS=10.74.60.1
TESTER_ADDRESS=10.74.60.2

usage() {
    cat <<'END'
Usage: deploy/load-test.sh [--base IMAGE|TARBALL] [--no-build] [-- FLAGS OF juggler-load]

Builds localhost/juggler, then runs its server and its load tester in two containers. Each has a
network namespace that reaches only the other. Needs root, buildah and iproute2.

  --base IMAGE|TARBALL   Debian 12 to build on (default: the Dockerfile's)
  --no-build             use the image that was built before

The tester's result goes to standard output, and its exit status is this script's.

  sudo deploy/load-test.sh -- --game spaceship --matches 10 --players 4 --seconds 30
END
}

say() {
    echo "load-test: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

# shellcheck disable=SC2317 # The trap calls it.
clean_up() {
    set +e
    local name
    for name in "$server" "$tester"; do
        ip netns pids "$name" 2>/dev/null | xargs -r kill -KILL
        ip netns delete "$name" 2>/dev/null
    done
    wait
    for name in "$server" "$tester" "$importer"; do
        buildah rm "$name" >/dev/null 2>&1
    done
    rm -f "$log"
}

import_base() {
    buildah from --name "$importer" scratch >/dev/null
    buildah add --quiet "$importer" "$base" /
    base=localhost/juggler-base
    # With a fixed time, one tarball always gives one image, whose cached layers stay good.
    buildah commit --quiet --rm --timestamp 0 --format docker "$importer" "$base" >/dev/null
}

build_image() {
    [[ ! -f $base ]] || import_base
    # The OCI format has no place for a health check.
    buildah build --isolation chroot --format docker --layers ${base:+--build-arg "BASE=$base"} \
        --tag "$IMAGE" "$(dirname "$0")/.." >&2
}

# make_host NAME: a container and a network namespace of this name.
make_host() {
    buildah from --pull-never --name "$1" "$IMAGE" >/dev/null
    ip netns add "$1"
    ip -netns "$1" link set lo up
}

join_hosts() {
    ip -netns "$server" link add eth0 type veth peer name eth0 netns "$tester"
    ip -netns "$server" address add "$SERVER_ADDRESS/30" dev eth0
    ip -netns "$tester" address add "$TESTER_ADDRESS/30" dev eth0
    ip -netns "$server" link set eth0 up
    ip -netns "$tester" link set eth0 up
}

# inside NAME COMMAND...
inside() {
    nsenter --net="/run/netns/$1" buildah run --isolation chroot "$1" -- "${@:2}" </dev/null
}

start_server() {
    # Every client comes from the tester's one address.
    inside "$server" juggler-server serve --max-per-address 0 >"$log" 2>&1 &
    server_job=$!
    local deadline=$((SECONDS + 60))
    until grep -q '^http on ' "$log"; do
        if ((SECONDS > deadline)) || ! kill -0 "$server_job" 2>/dev/null; then
            fail "the server did not start: $(cat "$log")"
        fi
        sleep 0.2
    done
    inside "$server" juggler-server health >&2 || fail "the server is not healthy: $(cat "$log")"
}

# The signal goes to the server itself, since buildah would answer it by killing the container.
stop_server() {
    local process status=0
    for process in $(ip netns pids "$server"); do
        if [[ $(cat "/proc/$process/comm" 2>/dev/null) == juggler-server ]]; then
            say "stopping the server, which runs as user $(stat -c %u "/proc/$process")"
            kill -TERM "$process"
        fi
    done
    wait "$server_job" || status=$?
    ((status == 0)) || fail "the server ended with status $status: $(cat "$log")"
    say "the server stopped cleanly"
}

refuse() {
    say "$*; see --help"
    exit 2
}

base='' build=true
while (($#)); do
    case $1 in
    --base)
        (($# > 1)) || refuse "--base needs an image or a tarball"
        base=$2
        shift
        ;;
    --base=*) base=${1#*=} ;;
    --no-build) build=false ;;
    -h | --help) usage && exit ;;
    --) shift && break ;;
    *) refuse "there is no flag $1, and those of juggler-load go after --" ;;
    esac
    shift
done
(($#)) || set -- --game arena --matches 10 --players 8 --seconds 10

[[ $base != *.tar && $base != *.tar.* || -f $base ]] || fail "there is no file $base"
((EUID == 0)) || fail "making network namespaces needs root; run this with sudo"
for program in buildah ip nsenter; do
    command -v "$program" >/dev/null ||
        fail "$program is missing; run: apt-get install buildah iproute2 util-linux"
done

server=juggler-server-$$ tester=juggler-load-$$ importer=juggler-base-$$
log=$(mktemp)
trap clean_up EXIT
if $build; then
    build_image
fi
make_host "$server"
make_host "$tester"
join_hosts
start_server
say "testing $SERVER_ADDRESS from $TESTER_ADDRESS"
result=0
inside "$tester" juggler-load "$SERVER_ADDRESS:7460" "$@" || result=$?
stop_server
exit "$result"
