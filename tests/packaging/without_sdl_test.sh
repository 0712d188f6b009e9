#!/usr/bin/env bash
# With SDL hidden from pkg-config, CMake says so and plans a build of the server and load tester.
# shellcheck source=tests/packaging/common.sh
source tests/packaging/common.sh

mkdir "$scratch/packages"
IFS=: read -ra folders <<<"$(pkg-config --variable pc_path pkg-config)"
for folder in "${folders[@]}"; do
    [[ ! -d $folder ]] ||
        find "$folder" -name '*.pc' ! -iname 'sdl*' -exec ln -sf -t "$scratch/packages" {} +
done

said=$(PKG_CONFIG_LIBDIR=$scratch/packages cmake --preset release -B "$scratch/build" 2>&1) ||
    fail "$said"
assert_contains "$said" "the server and the load tester only"
commands=$(ninja -C "$scratch/build" -t commands)
assert_contains "$commands" "-o bin/juggler-server "
assert_contains "$commands" "-o bin/juggler-load "
[[ $commands != *SDL2* ]] || fail "the build still uses SDL"

# Once SDL is there, the same folder builds the client too.
if pkg-config --exists sdl2 SDL2_image SDL2_mixer SDL2_ttf; then
    cmake --preset release -B "$scratch/build" >/dev/null
    assert_contains "$(ninja -C "$scratch/build" -t commands)" "-o bin/juggler "
fi
