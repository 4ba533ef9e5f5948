#!/bin/bash
# Each part of host.cu gets the one finding that it is marked with, or none.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"
needs_compiler
source=$SRCDIR/tests/check/host/host.cu

# A line for each part: its name, and then any mark as "LINE KIND: TEXT".
awk -F'"' '/^ *PART/ { printf "%s%s", parts++ ? "\n" : "", $2 }
    sub(/.*\/\/ BUG /, "") { printf " %d %s", NR, $0 } END { print "" }' "$source" >parts

while read -r part mark; do
    rm -f report.json
    "$CUTOR" --device sim run "$source" --report report.json -- "$part" &>output </dev/null
    same "$part" "[${mark%%:*}]" \
        "$(jq -r '"[\(.findings | map("\(.line) \(.kind)") | join(", "))]"' report.json)" || cat output
    [ -z "$mark" ] || has "$part: its words" "${mark#*: }" \
        "$(jq -r '.findings[0] | [.message, .advice, .related[].label] | join(" ")' report.json)"
done <parts
finish
