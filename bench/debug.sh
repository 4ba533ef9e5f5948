#!/bin/bash
# A backward step of the debugger, and `report`, after launches of 1M elements. Each figure is the
# time that a script takes with the command repeated, less its time without, per repeat; best of 3.
# shellcheck source=bench/lib.sh
. "$SRCDIR/bench/lib.sh"

run_script() { "$CUTOR" --device sim -c "$1" </dev/null || [ $? = 1 ]; }
best_ms() { repeat 3 milliseconds run_script "$1" | sort -g | sed -n 1p; }

# each_ms SETUP COMMAND REPEATS
each_ms() {
    local script=$1 k
    for ((k = 0; k < $3; k++)); do script+="; $2"; done
    calculate %.1f "($(best_ms "$script") - $(best_ms "$1")) / $3"
}

echo "ms for a backward step from the end of the last block's last warp (target 100), and for report"
printf '%-34s %8s %8s\n' launch back report
while read -r last_block last_warp launch; do
    back=$(each_ms "launch $launch; debug block=$last_block warp=$last_warp; continue" back 25)
    page=$(each_ms "launch $launch" 'report "page.html"' 1)
    printf '%-34s %8s %8s\n' "$launch" "$back" "$page"
done <<'END'
4095 7 indexing grid=4096 block=256
63 7 strided grid=64 block=256
63 7 blocksum grid=64 block=256
63 7 vecadd grid=64 block=256 n=1M
63 7 warpsum grid=64 block=256
63 7 coopsum grid=64 block=256
4095 7 partition grid=4096 block=256
0 7 blocksum grid=1 block=256
0 0 warpsum grid=1 block=32
END
