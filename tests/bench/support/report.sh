# shellcheck shell=bash
# What the benchmarks share: arithmetic, and a table of figures beside a peer's and their targets.
export LC_ALL=C
missed=0
PROGRAMS=${PROGRAMS:-build/release/bin}

fail() {
    echo "bench: $*" >&2
    exit 1
}

# calculate DECIMALS EXPRESSION
calculate() {
    awk "BEGIN { printf \"%.$1f\", ($2) }"
}

# json_number KEY LINE
json_number() {
    [[ $2 =~ \"$1\":\ *(-?[0-9.]+) ]] || fail "there is no $1 in: $2"
    echo "${BASH_REMATCH[1]}"
}

# median_line KEY FILE: of the file's lines of JSON, the one whose KEY is the median.
median_line() {
    local line
    while read -r line; do
        echo "$(json_number "$1" "$line") $line"
    done <"$2" | sort -g | awk '{ $1 = ""; lines[NR] = $0 } END { print lines[int(NR / 2) + 1] }'
}

# median KEY FILE
median() {
    json_number "$1" "$(median_line "$1" "$2")"
}

print_row() {
    printf '%-40s %9s %9s %7s  %s\n' "$@"
}

# begin_table TITLE PEER
begin_table() {
    printf '\n%s\n' "$1"
    print_row "" Juggler "$2" Ratio Target
}

# row LABEL OURS THEIRS [TARGET CONDITION]. THEIRS is empty without a peer. CONDITION is an awk
# expression of `ours` and `theirs`. Ratios are ours to theirs.
row() {
    local label=$1 ours=$2 theirs=$3 target=${4:-} condition=${5:-} ratio=-
    [[ -z $theirs ]] || ratio=$(calculate 2 "$theirs ? $ours / $theirs : 0")
    if [[ -z $theirs && $condition == *theirs* ]]; then
        target+=": skipped"
    elif [[ -n $condition ]]; then
        if awk -v ours="$ours" -v theirs="$theirs" "BEGIN { exit !($condition) }"; then
            target+=": met"
        else
            target+=": MISSED"
            missed=$((missed + 1))
        fi
    fi
    print_row "$label" "$ours" "${theirs:--}" "$ratio" "$target"
}

# row_of_medians OURS_FILE THEIRS_FILE LABEL KEY [TARGET CONDITION]
row_of_medians() {
    row "$3" "$(median "$4" "$1")" "$(median "$4" "$2")" "${@:5}"
}

end_table() {
    ((missed == 0)) || fail "targets missed: $missed"
}
