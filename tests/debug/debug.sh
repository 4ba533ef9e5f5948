#!/bin/bash
# The debugger, against values that jq works out from the kernels' formulas.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"
cp "$SRCDIR/tests/debug/kernels.cu" .
setup='load kernels.cu; alloc out int[256] = 0'
"$CUTOR" --device sim -c "$setup" >/dev/null 2>&1 || skip "there is no CUDA compiler"
tour='tour<<<4, 64>>>(out)'

at() { grep -n "// $1\$" kernels.cu | cut -d: -f1; }
# debug LAUNCH COMMANDS: the JSON objects from `debug` on, as one list.
debug() { "$CUTOR" --device sim --json -c "$setup; $1; debug $2" 2>/dev/null </dev/null | jq -sc '.[3:]'; }
text() { "$CUTOR" --device sim -c "$setup; $1; debug $2" 2>&1 </dev/null; }
# holds NAME CONDITION, of the JSON in $result. sum(t) is what the loop adds up in thread t.
holds() {
    check "$1" test "$(jq "def lanes: range(32); def sum(t): t * t + (t + 1) * (t + 1) + (t + 2) * (t + 2);
        def signed(t): if t % 2 == 0 then -sum(t) else sum(t) + 1000 end;
        def of(name): map(select(.command == name)); $2" <<<"$result")" = true || echo "$result"
}

result=$(debug "$tour" "; next; next; print id; quit")
holds "one object for each command" 'map(.command) == ["debug", "next", "next", "print", "quit"] and all(.ok)'
holds "starts at the first line" ".[0] | .line == $(at FIRST) and .block == 0 and .warp == 0"
holds "a variable in 32 lanes" '.[3].value == [lanes]'

result=$(debug "$tour" "block=2 warp=1; until $(at BRANCH); p sum; p pair; p own[1]; p unset; p out[id + 1000]; p id * 2 + t")
holds "another block and warp" 'of("p")[0] | .value == [lanes + 32 | sum(.)] and .unrecorded_line == null'
holds "a struct" 'of("p")[1].parts | map(.value) == [[lanes + 160], [(lanes + 32) / 2]]'
holds "a local array" 'of("p")[2].value == [lanes + 33]'
holds "uninitialised is no number" 'of("p")[3] | .uninitialised == 4294967295 and .value == [lanes | null]'
holds "nor is out of bounds" 'of("p")[4].out_of_bounds == 4294967295'
holds "an expression" 'of("p")[5].value == [lanes | 2 * (. + 160) + . + 32]'

result=$(debug "$tour" "; break $(at ODD); continue; print sum; delete; until $(at JOIN); print sum")
holds "inactive lanes" 'of("print")[0].value == [lanes | if . % 2 == 1 then sum(.) else null end]'
holds "lanes meet again" 'of("until")[0].active == 4294967295 and of("print")[1].value == [lanes | signed(.)]'

result=$(debug "$tour" "; break square; continue; backtrace; print x; up; print k; finish; continue; print x")
holds "a breakpoint on a function" "of(\"backtrace\")[0].frames | map([.function, .line]) == [[\"square\", $(at SQUARE)], [\"tour\", $(at CALL)]]"
holds "a parameter and a caller's variable" 'of("print")[0:2] | map(.value) == [[lanes], [lanes | 0]]'

result=$(debug "$tour" "; until $(at CALL); step; finish; next; next; next; print k")
holds "step enters a call" 'of("step")[0].function == "square"'
holds "finish leaves it" "of(\"finish\")[0] | .function == \"tour\" and .line == $(at CALL)"
holds "next does not enter" 'of("next") | all(.function == "tour")'

result=$(debug "$tour" "; break $(at CALL) if id == 229 && k == 2; continue; print own[k]; continue; reverse-continue")
holds "a condition finds its block, warp and lane" 'of("continue")[0] | [.block, .warp, .lanes] == [3, 1, 32]'
holds "and its pass of the loop" 'of("print")[0].value[5] == 39'
holds "then the end" 'of("continue")[1].reason == "end"'
holds "and back to it" '.[-1] | .reason == "breakpoint" and .block == 3'

result=$(debug "$tour" "; until $(at CALL); watch sum; continue; continue; reverse-continue; print sum")
holds "a watch" 'of("continue")[1] | .old == [lanes | . * .] and .new == [lanes | . * . + (. + 1) * (. + 1)]'
holds "a watch, backwards" 'of("print")[0].value == [lanes | . * .]'
result=$(debug "$tour" "; until $(at EVEN); watch t; continue")
holds "a watch does not stop for lanes that only come back" '.[-1].reason == "end"'
result=$(debug "$tour" "; until $(at CALL); watch sum; step; continue")
holds "a watch sees a change after a call" '.[-1] | .old == [lanes | 0] and .new == [lanes | . * .]'

result=$(debug "$tour" "; barrier; print tile[1][0]; next; print tile; shuffle; next; print other; print mine; back barrier")
holds "to a barrier, and back to it" "[.[1, -1].line] == [$(at BARRIER), $(at BARRIER)]"
holds "a later warp has not written yet" 'of("print")[0].uninitialised == 4294967295'
holds "but has after the barrier" 'of("print")[1].value == [range(64) | signed(.)]'
holds "to a shuffle" "of(\"shuffle\")[0].line == $(at SHUFFLE)"
holds "what it brought" 'of("print")[2].value == [lanes | signed(. + 1 - 2 * (. % 2))]'
holds "a pointer" 'of("print")[3].value[7] == "&out[7]"'

steps=$(printf '; step; locals%.0s' {1..24})
result=$(debug "$tour" "$steps${steps//step/reverse-step}")
holds "going back retraces every step" '[of("step")[0:23][] | [.line, .active]] == ([of("reverse-step")[0:23][] | [.line, .active]] | reverse)'
holds "and every value" 'of("locals") | .[0:23] == (.[24:47] | reverse)'

result=$(debug "recurse<<<1, 1>>>(out)" "; break $(at BASE); continue; backtrace; finish; print n; delete; next; print below; restart; next")
holds "recursion has every caller" 'of("backtrace")[0].frames | map(.function) == ["factorial", "factorial", "factorial", "factorial", "recurse"]'
holds "each with its own variables" 'of("print") | map(.value[0]) == [2, 1]'
holds "next steps over it" '.[-1].function == "recurse"'

result=$(debug "launch by_value grid=1 block=32 given={2,7}" "; p given; until $(at WEIGH); p pair")
holds "structs passed by value" 'of("p") | map([.parts[].value[3]]) == [[2, 7], [10, 0.5]]'

result=$(debug "dynamic<<<1, 4, 8>>>(out)" "; until $(at DYNAMIC); p halves")
holds "dynamic shared memory has its declared type" '.[-1].value == [range(60000; 60004)]'

result=$(debug "uneven<<<1, 2>>>(out)" "thread=1; until $(at BOTTOM); up; p n; p here[0]; up; p n; p here[0]; p above")
holds "a recursive caller's variables, with what its callee stored in them" \
    'of("p") | map(.value[1]) == [1, 11, 2, 21, "&out[1]"]'

result=$(debug "$tour" "warp=1; until $(at EVEN); info threads; p &out[id]; p &tile[1][t - 32]; whatis &out[0]; info args")
holds "where every thread stands" "of(\"info\")[0].threads | map([.warp, .lanes, .state, .line]) |
    .[:2] == [[0, 4294967295, \"barrier\", $(at BARRIER)], [1, 1431655765, \"here\", $(at EVEN)]] and
    .[2:] == [[1, 2863311530, \"waiting\", .[2][3]]] and .[2][3] > $(at EVEN)"
holds "addresses" '[of("p")[].value[2], of("whatis")[0].type] == ["&out[34]", "&tile[1][2]", "int *"]'
holds "only the parameters" 'of("info")[1].variables | map(.expression) == ["out"]'

result=$(debug "$tour" "; tbreak $(at CALL); break $(at SQUARE); disable 2; c; breakpoints; enable; condition 2 x == 33; c; clear")
holds "a breakpoint for once" "of(\"c\")[0].line == $(at CALL) and (of(\"breakpoints\")[0].breakpoints | map([.number, .enabled]) == [[2, false]])"
holds "a condition that is added later" 'of("c")[1] | .number == 2 and .warp == 0 and .lanes == pow(2; 31)'
holds "clear removes the line's breakpoint" '.[-1].breakpoints == []'

result=$(debug "$tour" "thread=33; until $(at BRANCH); next; next; warp 0")
holds "one thread takes only its own side" "of(\"next\") | map([.line, .thread]) == [[$(at ODD), 33], [$(at JOIN), 33]]"
holds "a switch keeps the line" ".[-1] | [.line, .warp, .thread] == [$(at JOIN), 0, null]"

result=$(debug "plane<<<dim3(2, 2), dim3(4, 3)>>>(out)" "block=1,1; until $(at PLANE); print y * 7 + x")
holds "two dimensions, a short warp and exited lanes" '.[-1].value == [lanes | if . < 12 and . % 4 < 3 then (3 + (. / 4 | floor)) * 7 + 4 + . % 4 else null end]'

result=$(setup='load kernels.cu; alloc out int[70] = 0' debug "overrun<<<1, 32>>>(out)" "finding; print i")
holds "to a finding" ".[0] | .reason == \"mistake\" and .line == $(at OVERRUN) and .lanes == 4294967232"
holds "in the pass that makes it" '.[1].value == [lanes + 64]'

result=$(debug "racy<<<1, 64>>>(out)" "finding; finding 2")
holds "to the second access of a race" ".[0] | [.kind, .line, .warp] == [\"race\", $(at READ), 0]"
holds "to where an undefined value is used" ".[1] | [.reason, .line, .lanes] == [\"mistake\", $(at UNDEFINED), 12]"

result=$(debug "forgetful<<<1, 32>>>(out)" "; until $(at USE); print x; print small")
holds "a value that the compiler dropped is right, or flagged" ".[2] | .value == [lanes | 2 * .] or .unrecorded_line == $(at DROPPED)"
# nvcc itself, unlike NVRTC and clang, keeps no record of this variable.
if with_clang || with_nvrtc; then
    holds "a bool" '.[3].value == [lanes | if . == 2 or . == 3 then 1 else 0 end]'
fi

result=$(debug "endless<<<1, 32>>>(out)" "; continue")
holds "a hang" ".[1] | .reason == \"hang\" and (.line - $(at SPIN) | . == 0 or . == 1)"

screen=$(text "$tour" "; until $(at EVEN); print sum; locals; list; help; quit; print len(out)")
has "a mask in binary" "is 00000000000000000000000000000101 in every lane" "$(text "$tour" "; print/t 5")"
has "inactive lanes are marked" "· inactive" "$screen"
has "the shell goes on after quit" 256 "$(tail -1 <<<"$screen")"
check "it fits 80 columns" test "$(wc -L <<<"$screen")" -le 80

while IFS='|' read -r command message; do
    screen=$(text "$tour" "; $command; print 424242")
    same "$command ends a script" 2 $?
    has "$command says why" "$message" "$(tr -s '\n ' ' ' <<<"$screen")"
    lacks "$command is the last" 424242 "$screen"
done <<'END'
print tt|no variable 'tt'
break 999|no code at line 999
break 14 if nosuch > 1|nosuch
block 4|from 0 to 3
thread 64|from 0 to 63
finding|no findings
nxet|Did you mean next
print &blockIdx.x|has no address
stepi|steps by source line
disable 3|no breakpoint
set t = 1|can change no variable
END
has "before any launch" launch "$("$CUTOR" --device sim -c debug 2>&1)"
finish
