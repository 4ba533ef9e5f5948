# shellcheck shell=bash
# Sourced by the tests of the command line.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"

cutor() { "$CUTOR" --device sim "$@"; }
# ends STATUS NAME ARGUMENT...: leaves both streams in $out.
ends() {
    out=$(cutor "${@:3}" 2>&1 </dev/null)
    same "$2" "$1" "$?" || echo "$out"
}
