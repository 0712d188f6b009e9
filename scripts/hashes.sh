# shellcheck shell=bash
# Builds the server in several ways, and checks that each plays a match to the same bits.

HASH_GAME=tests/system/games/everything
HASH_TICKS=3600
HASH_SAVE_TICK=700
HASH_FOLDER=$PWD/build/hashes

# build_server NAME COMPILER FLAGS [CMAKE FLAGS]: leaves the program at $HASH_FOLDER/NAME/program.
build_server() {
    local folder=$HASH_FOLDER/$1
    echo "dev: building the server's run with $2 $3" >&2
    cmake -S tests/hashes -B "$folder" -G Ninja --log-level=WARNING -DJUGGLER_CLIENT=OFF \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER="$2" -DCMAKE_C_FLAGS_RELEASE="$3" \
        -DJUGGLER_WIDE_VECTORS=ON "${@:4}" >/dev/null
    cmake --build "$folder" -- --quiet >&2
    cp "$folder/player" "$folder/program"
}

# build_narrow NAME: the same again as NAME/narrow, without wide vectors. Only one file differs.
build_narrow() {
    local folder=$HASH_FOLDER/$1
    cmake -S tests/hashes -B "$folder" --log-level=WARNING -DJUGGLER_WIDE_VECTORS=OFF >/dev/null
    cmake --build "$folder" -- --quiet >&2
    cp "$folder/player" "$folder/narrow"
    if [[ $(uname -m) == x86_64 ]] && cmp -s "$folder/program" "$folder/narrow"; then
        fail "JUGGLER_WIDE_VECTORS made no difference to $1"
    fi
}

# hash_of PROGRAM FLAGS...
hash_of() {
    local output
    output=$("$HASH_FOLDER/$1" run "$HASH_GAME" --json "${@:2}") || fail "$1 could not play"
    [[ $output =~ \"hash\":\ \"([0-9a-f]+)\".*\"finished\":\ false ]] ||
        fail "$1 did not play to the end: $output"
    echo "${BASH_REMATCH[1]}"
}

# compare_hashes PROGRAMS...: each plays the whole match, and then the rest of a match that the
# one before it saved. Every hash must be the same, and so must every save.
compare_hashes() {
    local program whole continued expected='' previous=${*: -1} differences=0
    for program in "$@"; do
        hash_of "$program" --bots 4 --ticks $HASH_SAVE_TICK \
            --save "$HASH_FOLDER/$program.save" >/dev/null
    done
    printf '%-24s %-17s %-17s %s\n' Build Unbroken Continued "From the save of"
    for program in "$@"; do
        whole=$(hash_of "$program" --bots 4 --ticks $HASH_TICKS)
        continued=$(hash_of "$program" --ticks $((HASH_TICKS - HASH_SAVE_TICK)) \
            --load "$HASH_FOLDER/$previous.save")
        printf '%-24s %-17s %-17s %s\n' "$program" "$whole" "$continued" "$previous"
        expected=${expected:-$whole}
        if [[ $whole != "$expected" || $continued != "$expected" ]] ||
            ! cmp "$HASH_FOLDER/$program.save" "$HASH_FOLDER/$previous.save" >&2; then
            differences=$((differences + 1))
        fi
        previous=$program
    done
    ((differences == 0)) || fail "$differences of these builds disagree; see $HASH_FOLDER"
    echo "dev: $# builds gave one hash" >&2
}

# check_compilers [release]: with that word, the release build too, which takes minutes more.
check_compilers() {
    local compiler level programs=()
    for compiler in gcc clang; do
        build_server $compiler-O0 $compiler -O0
        # Here the compiler may use fused multiply-adds, and whatever vectors there are.
        build_server $compiler-O3 $compiler "-O3 -march=native"
        for level in O0 O3; do
            build_narrow $compiler-$level
            programs+=("$compiler-$level/program" "$compiler-$level/narrow")
        done
    done
    if (($#)); then
        configure release
        cmake --build build/release --target juggler-server -- --quiet >&2
        mkdir -p "$HASH_FOLDER/release"
        cp build/release/bin/juggler-server "$HASH_FOLDER/release/program"
        programs+=(release/program)
    fi
    compare_hashes "${programs[@]}"
}

check_aarch64() {
    local root=$PWD/build/sysroot-arm64 libraries=usr/lib/aarch64-linux-gnu
    make_sysroot "$root" arm64 "${SERVER_LIBRARIES[@]}"
    build_server gcc-O3 gcc "-O3 -march=native"
    PKG_CONFIG_SYSROOT_DIR=$root \
        PKG_CONFIG_LIBDIR=$root/$libraries/pkgconfig:$root/usr/share/pkgconfig \
        build_server aarch64 aarch64-linux-gnu-gcc -O3 -DCMAKE_SYSTEM_NAME=Linux \
        -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_SYSROOT="$root" \
        -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
    printf '#!/usr/bin/env bash\nexec qemu-aarch64 -L %q %q "$@"\n' \
        "$root" "$HASH_FOLDER/aarch64/program" >"$HASH_FOLDER/aarch64/qemu"
    chmod +x "$HASH_FOLDER/aarch64/qemu"
    compare_hashes gcc-O3/program aarch64/qemu
}
