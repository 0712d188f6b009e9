#!/usr/bin/env bash
# Compose and systemd accept the files of deploy/, and refuse each with one key misspelt.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unit=$scratch/juggler-server.service

fail() {
    echo "$*" >&2
    exit 1
}

check_compose() {
    docker-compose --project-directory deploy --file "$1" --profile load config --quiet
}

# Without --recursive-errors, an unknown key is only a warning.
check_unit() {
    systemd-analyze verify --recursive-errors=no --man=no "$1"
}

# refuses CHECK FILE KEY
refuses() {
    local said
    if said=$("$1" "$2" 2>&1); then
        fail "$1 let $3 pass"
    fi
    [[ $said == *"$3"* ]] || fail "$1 failed, but not for $3: $said"
}

check_compose deploy/compose.yml
sed 's/stop_grace_period/stop_grace/' deploy/compose.yml >"$scratch/compose.yml"
refuses check_compose "$scratch/compose.yml" stop_grace

# systemd wants the program to exist, and the server need not be installed here.
sed 's|=/usr/bin/juggler-server |=/bin/true |' deploy/systemd/juggler-server.service >"$unit"
check_unit "$unit"
systemd-analyze security --offline=true --threshold=15 "$unit" >"$scratch/exposure" ||
    fail "the unit's exposure is above 1.5: $(cat "$scratch/exposure")"
sed -i 's/^ProtectHome=/ProtectHouse=/' "$unit"
refuses check_unit "$unit" ProtectHouse
