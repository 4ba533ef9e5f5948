#!/bin/bash
# The command line: scripts, JSON, exit statuses, confinement, and output that cannot be written.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"

cutor() { "$CUTOR" --device sim "$@"; }
# ends STATUS NAME ARGUMENT...: leaves both streams in $out.
ends() {
    out=$(cutor "${@:3}" 2>&1 </dev/null)
    same "$2" "$1" "$?" || echo "$out"
}

ends 0 "the tour" "$SRCDIR/lessons/tour.cutor"
same "verifies seven kernels" 7 "$(grep -c PASSED <<<"$out")"
ends 0 "--version" --version
has "names the program" "cutor " "$out"
ends 0 "--help" --help
for option in device no-check json jobs seed trust version; do
    has "--help has --$option" "--$option" "$out"
    has "so has the man page" "$option" "$(sed 's/\\-/-/g' "$SRCDIR/docs/cutor.1")"
done
for bad in --bogus "--jobs 0" "--seed x" "--device tpu" -c missing.cutor lab.cu lesons "-c quit x"; do
    # shellcheck disable=SC2086
    ends 2 "cutor $bad" $bad
    has "says why" "error: " "$out"
done

ends 1 "a failed expect" -c 'expect 1 == 2; print 40 + 2'
has "lets the script go on" 42 "$out"
ends 2 "bad input" -c 'expect 1 == 2; prnt 1; print 40 + 2'
lacks "stops the script" 42 "$out"
overrun='alloc a float[4] = i; strided<<<1, 8>>>(a, a, 5)'
ends 1 "a finding" -c "$overrun"
ends 0 "an expected finding" -c "$overrun; expect finding out-of-bounds"
ends 1 "excuses only its own launch" -c "$overrun; again; expect finding out-of-bounds"
ends 1 "and no failed expect" -c "$overrun; expect 1 == 2; expect finding out-of-bounds"
ends 1 "nor twice" -c "expect 0; $overrun; expect finding out-of-bounds; expect finding out-of-bounds"
ends 0 "quit" -c 'quit; bogus'

same "a pipe is a script, without prompts" $'3\n4' "$(printf 'print 3\nprint 4' | cutor)"
same "so is a named one" 5 "$(cutor <(echo 'print 5'))"
printf 'print 1\nbogus\nprint 2\n' | cutor >piped 2>/dev/null
same "which stops at bad input" "2 1" "$? $(cat piped)"
has "CUDA goes on over its lines" "k(int *a)" "$(printf '__global__ void k(int *a)\n{\n}\n' | cutor)"
same "the seed decides rand()" "$(cutor --seed 5 -c 'print rand()')" "$(cutor -c 'print rand()' --seed=5)"
check "and another differs" test "$(cutor --seed 5 -c 'print rand()')" != "$(cutor -c 'print rand()')"

same "JSON" '{"command": "alloc", "ok": true, "name": "a", "type": "double", "shape": [4]}
{"command": "print", "ok": true, "value": ["nan", "inf", "-inf", 0.5], "shape": [4]}
{"command": "print", "ok": true, "value": 9007199254740993}
{"command": "undo", "ok": true, "undone": "alloc a double = {0.0 / 0, 1.0 / 0, -1.0 / 0, 0.5}"}
{"command": "undo", "ok": false, "error": "there is nothing to undo"}' \
    "$(cutor --json -c 'alloc a double = {0.0 / 0, 1.0 / 0, -1.0 / 0, 0.5}; print a
        print 9007199254740993; undo; undo; print 1' 2>/dev/null)"
json=$(cutor --json -c 'launch strided grid=2,3 block=4 n=8 verify=off')
for field in '"command": "launch"' '"kernel": "strided"' '"device": "simulator"' '"grid": [2, 3, 1]' \
    '"block": [4, 1, 1]' '"findings": [' '"output": ""' '"ms": '; do
    has "a launch's JSON has $field" "$field" "$json"
done
same "command is the first word, whatever that stands for" \
    "? man launch devices lessons labs print PRINT launch exit" \
    "$(cutor --json -c '? quit; man quit; launch --help; devices; lessons list; labs; print(1)
        PRINT 1; indexing<<<1, 1>>> n=1; exit' | cut -d '"' -f 4 | xargs)"
has "bad usage is JSON too" '"ok": false, "error": ' "$(cutor --bogus --json 2>/dev/null)"

mkdir 'my café' work
printf '1\n2\n' >'my café/data.csv'
printf '\xef\xbb\xbf# sums\r\ncutor> alloc a = \xe2\x80\x9cdata.csv\xe2\x80\x9d\r\n\r\nprint sum(a);\r\nprnt\r\n' \
    >'my café/windows.cutor'
ends 2 "a script saved on Windows" 'my café/windows.cutor'
has "reads the file beside it" $'\n3\n' "$out"
has "and an error names its line" "windows.cutor:5: error" "$out"
printf 'print 12\r\n' | iconv -t UTF-16 >wide.cutor
same "UTF-16" 12 "$(cutor wide.cutor)"

cd work || exit
ln -s .. up
for path in ../out.csv "$scratch/out.csv" up/out.csv new/../../out.csv .hidden.csv; do
    echo "alloc a int[1] = 0; save a \"$path\"" >stranger.cutor
    ends 2 "a script cannot write $path" stranger.cutor
done
check "and wrote nothing" test ! -e ../out.csv -a ! -e .hidden.csv
echo 'alloc a int[1] = 0; save a "here.csv"; save a "../out.csv"' >own.cutor
ends 0 "unless it is trusted" --trust own.cutor
check "and then it does" test -s here.csv -a -s ../out.csv
echo 'edit strided' >editor.cutor
EDITOR='touch started' ends 0 "a script's edit" editor.cutor
check "makes the copy and starts no editor" test -s strided.cu -a ! -e started
lacks "control codes stay text" $'\e' "$(cutor -c $'print "\e[2J"; x\e]0;title\a' 2>&1)"

cat >file.cu <<'EOF'
__global__ void put(int *out) { *out = VALUE; }
EOF
coproc shell { cutor 2>&1; }
echo 'alloc out int[1]; load file.cu -DVALUE=6; launch put block=1; print "waiting"' >&"${shell[1]}"
sed -n '/waiting/q' <&"${shell[0]}"
sed -i 's/VALUE/VALUE * 7/' file.cu
exec {replies}<&"${shell[0]}"
echo 'again; print out; quit' >&"${shell[1]}"
out=$(cat <&"$replies")
has "a changed file is reloaded" "reloaded file.cu" "$out"
same "with its flags" 42 "${out##*$'\n'}"

cutor -c 'alloc a int[9] = i; save "w.workspace"' >/dev/null
cp w.workspace later.workspace && sed -i '1s/workspace 1/workspace 2/' later.workspace
head -c -1 w.workspace >cut.workspace
ends 2 "a later version's workspace" -c 'open later.workspace'
has "is named as that" "later cutor" "$out"
ends 2 "a workspace cut short" -c 'open cut.workspace'
has "is damaged" "damaged" "$out"
same "the first version's stays readable" $'1 2 3\n? ?\n2.5' \
    "$(cutor -c "open \"$SRCDIR/tests/shell/version1.workspace\"; print a; print u; print x" | grep -v '^  ')"
for file in a.npy a.csv; do
    ends 2 "saving too much as $file" -c "alloc a char[1G + 1]; save a $file"
    has "names the limit" "at most 1 GiB" "$out"
done
ends 2 "and as a workspace" -c 'alloc a char[64M] = 0'"$(printf '; alloc a%d = a' {1..16})"'; save a.workspace'
has "names its limit" "at most 1 GiB" "$out"
out=$(ulimit -f 1 && cutor -c 'alloc a int[1M] = i; save "w.workspace"' 2>&1)
same "a save that finds no room fails" 2 "$?"
same "and keeps the older file" 36 "$(cutor -c 'open w.workspace; print sum(a)' | tail -1)"

echo 1 >kept.csv && chmod 600 kept.csv && ln -s kept.csv link.csv
cutor -c 'alloc a int[1] = 2; save a link.csv' >/dev/null
same "a save follows a link, and keeps the permissions" "2 600" "$(cat kept.csv) $(stat -c %a kept.csv)"
chmod 400 kept.csv
ends 2 "saving over a read-only file" -c 'alloc a int[1] = 3; save a kept.csv'
same "leaves it as it was" 2 "$(cat kept.csv)"

if [ -w /dev/full ]; then
    out=$(cutor -c 'print 1' 2>&1 >/dev/full)
    same "output to a full disk" "2 error: cannot write the output: No space left on device" "$? $out"
fi
yes 'print 1' | cutor 2>errors | head -1 >/dev/null
same "a closed pipe ends a script in silence" "2 " "${PIPESTATUS[1]} $(cat errors)"
out=$(HOME=/dev/null XDG_CACHE_HOME=/dev/null/x XDG_STATE_HOME=/dev/null/x \
    cutor -c '__global__ void k() { printf("hello\n"); }; launch k grid=1 block=1')
has "a home that cannot be written is no obstacle" hello "$out"
same "views fit 50 columns" "" \
    "$(COLUMNS=50 cutor -c 'launch vecadd; print c; arrays; kernels; source; help; help launch' | grep '.\{51\}')"

complete_words() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _cutor "$CUTOR" "${*: -1}" "${*: -2:1}"
    echo "${COMPREPLY[*]}"
}
# shellcheck source=src/shell/completion.bash
. "$SRCDIR/src/shell/completion.bash"
same "bash completes a subcommand" doctor "$(complete_words cutor doc)"
same "an option's value" sim "$(complete_words cutor --device s)"
same "and a lesson" shuffles "$(complete_words cutor lesson shuf)"
finish
