#!/usr/bin/env bash
# Packs the programs under test as `./dev package` packs its own, unpacks them, and plays.
# shellcheck source=tests/packaging/common.sh
source tests/packaging/common.sh
# shellcheck source=scripts/debian.sh
source scripts/debian.sh
export DPKG_DEB_COMPRESSOR_TYPE=none
umask 077 # A careful builder's, which must not reach the packages.

make_packages "$build" "$scratch/out" >/dev/null
server=$(echo "$scratch"/out/juggler-server_*.deb)
client=$(echo "$scratch"/out/juggler_*.deb)

needs=$(dpkg-deb --field "$server" Depends)
assert_contains "$needs" libenet
[[ $needs != *sdl* ]] || fail "the server depends on SDL: $needs"
needs=$(dpkg-deb --field "$client" Depends)
assert_contains "$needs" libsdl2-ttf
assert_contains "$needs" fonts-dejavu-core
assert_contains "$needs" "juggler-server (= $(dpkg-deb --field "$server" Version))"

for package in "$server" "$client"; do
    if dpkg-deb --contents "$package" | grep -vE '^(.rwxr-xr-x|-rw-r--r--) root/root '; then
        fail "those files have the wrong mode or owner"
    fi
    dpkg-deb --extract "$package" "$scratch/root"
    dpkg-deb --info "$package" md5sums | (cd "$scratch/root" && md5sum --check --quiet)
done

unit=$scratch/root/lib/systemd/system/juggler-server.service
[[ -x $scratch/root$(sed -n 's/^ExecStart=\([^ ]*\).*/\1/p' "$unit") ]] ||
    fail "the unit starts a program that is not in the package"
assert_plays "$scratch/root/usr/bin/juggler"
