# shellcheck shell=bash
# Shared by the tests of labs and grading.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"

command -v jq >/dev/null || skip "jq is not installed"
[[ $("$CUTOR" grade add-ten "$SRCDIR/labs/add-ten/solution.cu" 2>&1) != *"no CUDA compiler"* ]] ||
    skip "there is no CUDA compiler"

# unpack FILE FOLDER: writes each "=== NAME OUTCOME" part of FILE to FOLDER/NAME.cu.
unpack() {
    mkdir -p "$2"
    awk -v folder="$2" '/^=== / { file = folder "/" $2 ".cu"; next } file { print >file }' "$1"
}

# outcome JSON NAME: "full", "review", or the reasons for which NAME lost marks.
outcome() {
    jq -r --arg name "$2" 'select(.name == $name) |
        if .flagged then "review" elif .score == .max_score then "full"
        else [.tests[].tags[]] | unique | join(" ") end' <<<"$1"
}
