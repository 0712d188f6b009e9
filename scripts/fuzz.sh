# shellcheck shell=bash
# Runs the targets of tests/fuzz/ under libFuzzer. What each has learnt stays in build/fuzz/corpus/,
# so the next run goes on from there.

# fuzz_target NAME SECONDS
fuzz_target() {
    local name=$1 source=tests/fuzz/$1 log=build/fuzz/$1.log
    local arguments=("build/fuzz/corpus/$name") folder
    mkdir -p "${arguments[0]}" build/fuzz/found
    for folder in "$source"/{seeds,faults}; do
        [[ ! -d $folder ]] || arguments+=("$folder")
    done
    [[ ! -f $source/dictionary ]] || arguments+=("-dict=$source/dictionary")
    if "build/fuzz/run/fuzz_$name" -max_total_time="$2" -max_len=65536 -timeout=25 \
        -artifact_prefix="build/fuzz/found/$name-" "${arguments[@]}" >"$log" 2>&1; then
        awk -v name="$name" '$2 == "DONE" { print name ": no fault in", substr($1, 2), "runs,",
            "which reached", $4, "edges" }' "$log"
    else
        tail -n 60 "$log" >&2
        echo "$name: FAILED; see $log. Once it is mended, keep the input in $source/faults/."
        return 1
    fi
}

# fuzz_targets [--seconds N] [NAMES]
fuzz_targets() {
    local seconds=300 names=() name failed=()
    while (($#)); do
        if [[ $1 == --seconds ]]; then
            [[ ${2:-} =~ ^[1-9][0-9]{0,6}$ ]] || fail "--seconds takes a whole number, from 1"
            seconds=$2
            shift
        else
            grep -qxF -e "$1" <<<"$(fuzz_names)" ||
                fail "there is no fuzz target '$1'; there are: $(fuzz_names | xargs)"
            names+=("$1")
        fi
        shift
    done
    ((${#names[@]})) || mapfile -t names < <(fuzz_names)
    configure fuzz
    cmake --build build/fuzz --target "${names[@]/#/fuzz_}" >&2
    for name in "${names[@]}"; do
        fuzz_target "$name" "$seconds" || failed+=("$name")
    done
    ((${#failed[@]} == 0)) || fail "faults in: ${failed[*]}"
}

fuzz_names() {
    grep -l add_fuzz_target tests/fuzz/*/CMakeLists.txt | cut -d/ -f3
}
