#!/usr/bin/env bash
# Our physics beside Debian's Chipmunk and Box2D. docs/performance.md gives the method.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

declare -A speedups=([arena]=5 [dungeon]=2 [pile]=3.5 [pyramid]=3)
declare -A drifts=([arena]="energy, % a minute" [dungeon]="energy, % a minute"
    [pile]="mean creep, points/s" [pyramid]="top box, points")
results=$("$PROGRAMS/bench-physics")

# figure SCENE RUN KEY
figure() {
    json_number "$3" "$(grep -F "\"$1 $2\"" <<<"$results")"
}

# figures LABEL SCENE KEY
figures() {
    printf '%-36s %9s %9s %9s\n' "$1" "$(figure "$2" juggler "$3")" \
        "$(figure "$2" chipmunk "$3")" "$(figure "$2" box2d "$3")"
}

printf '\n%-36s %9s %9s %9s\n' Physics Juggler Chipmunk Box2D
for scene in arena dungeon pile pyramid; do
    figures "$scene: CPU us a step" $scene microseconds
    figures "  deepest overlap, points" $scene deepest
    figures "  deepest at the end" $scene last
    figures "  bodies through a wall" $scene escaped
    figures "  drift: ${drifts[$scene]}" $scene drift
done

begin_table "CPU us a step. Debian builds Chipmunk with its assertions on" Chipmunk
for scene in arena dungeon pile pyramid; do
    ours=$(figure $scene juggler microseconds)
    theirs=$(figure $scene chipmunk microseconds)
    over_box2d=$(calculate 1 "$(figure $scene box2d microseconds) / $ours")
    row "$scene: $(calculate 1 "$theirs / $ours")x as fast (Box2D: ${over_box2d}x)" \
        "$ours" "$theirs" "${speedups[$scene]}x as fast" "ours * ${speedups[$scene]} <= theirs"
done

begin_table "CPU us a step with ten times the bodies, at the same density" "Usual"
for scene in arena dungeon pile; do
    row $scene "$(figure $scene scaled tenfold)" "$(figure $scene scaled once)" \
        "13 times at most" "ours <= 13 * theirs"
done
end_table
