# shellcheck shell=bash
# What the packaging tests share. Each starts in the source folder, and is given the build folder.
set -euo pipefail
# shellcheck disable=SC2034 # The tests read it.
build=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_{CACHE,CONFIG,DATA,STATE}_HOME="$scratch/home"
export JUGGLER_MAX_LOAD=0

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# assert_contains TEXT PART
assert_contains() {
    [[ $1 == *"$2"* ]] || fail "\"$2\" is not in: $1"
}

# assert_plays CLIENT: it finds the server, a bundled game and the font, far from the source.
assert_plays() {
    local said
    said=$(cd "$scratch" && timeout 60 "$1" play spaceship --bots 2 --screenshot match.png \
        --after 0.5 2>&1) || fail "the installed client could not play: $said"
    [[ $said != *"not found"* ]] || fail "the installed client lacks something: $said"
    [[ -s $scratch/match.png ]] || fail "there is no screenshot: $said"
}
