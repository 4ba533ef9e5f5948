#!/bin/bash
# What goes wrong around the shell: strangers' files, damaged ones, a kill, a full disk, a closed pipe.
# shellcheck source=tests/shell/lib.sh
. "$SRCDIR/tests/shell/lib.sh"

mkdir work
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
printf '1\n\e[2J\xc2\x9b2\n' >$'\e.csv'
cat >codes.cu <<EOF
// $(printf '\e]0;title\a')
__global__ void codes() { printf("\033[2J\xc2\x9b"); }
EOF
out=$(cutor -c $'load codes.cu; source; launch codes block=1; alloc a = "\e.csv"' 2>&1)
has "a stranger's kernel and data are shown" "line 2" "$out"
lacks "without escapes" $'\e' "$out"
lacks "or their 8-bit form" $'\xc2\x9b' "$out"

# Whenever the kill comes, the file must be the old one or the whole new one.
mkdir killed
cutor -c 'alloc a char[1] = 0; save a "killed/a.npy"' >/dev/null
"$CUTOR" --device sim -c 'alloc a char[32M] = 0; save a "killed/a.npy"' >/dev/null &
while kill -0 $! 2>/dev/null && ! compgen -G 'killed/a.npy?*' >/dev/null; do :; done
{ kill -KILL $!; wait $!; } 2>/dev/null
ends 0 "a kill in mid-write loses nothing" \
    -c 'alloc a = "killed/a.npy"; expect len(a) == 1 || len(a) == 32M'

cutor -c 'alloc a int[9] = i; save "w.workspace"' >/dev/null
cp w.workspace later.workspace && sed -i '1s/workspace 1/workspace 2/' later.workspace
head -c -1 w.workspace >cut.workspace
sed '2s/"a"/"b"/' w.workspace >changed.workspace
ends 2 "a workspace with one byte changed" -c 'open changed.workspace'
has "is refused" "changed since it was saved" "$out"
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

if ! sanitized; then
    out=$(ulimit -d 500000 && cutor -c 'alloc a float[200M] = 0' 2>&1)
    has "an array that finds no memory" "not enough memory left" "$out"
fi

if [ -w /dev/full ]; then
    out=$(cutor -c 'print 1' 2>&1 >/dev/full)
    same "output to a full disk" "2 error: cannot write the output: No space left on device" "$? $out"
fi
yes 'print 1' | cutor 2>errors | head -1 >/dev/null
same "a closed pipe ends a script in silence" "2 " "${PIPESTATUS[1]} $(cat errors)"
out=$(HOME=/dev/null XDG_CACHE_HOME=/dev/null/x XDG_STATE_HOME=/dev/null/x \
    cutor -c '__global__ void k() { printf("hello\n"); }; launch k grid=1 block=1')
has "a home that cannot be written is no obstacle" hello "$out"
finish
