# shellcheck shell=bash
# ./dev soak: builds the server and the load tester, and hands them to tests/soak/soak.py.

# soak [--threads] [FLAGS of soak.py]
soak() {
    local preset=release flags=() flag
    for flag in "$@"; do
        if [[ $flag == --threads ]]; then
            preset=threads
            flags=(--minutes 3 --sanitized "${flags[@]}")
        else
            flags+=("$flag")
        fi
    done
    configure $preset
    cmake --build build/$preset --target juggler-server juggler-load >&2
    exec python3 -B tests/soak/soak.py --programs build/$preset/bin "${flags[@]}"
}
