# shellcheck shell=bash
# Sourced by hardware.sh and fake.sh, which set memory_mib: what must hold on any GPU.
kernels=$SRCDIR/tests/gpu/device.cu

# on DEVICE COMMAND...: the commands' JSON, from one shell.
on() { printf '%s\n' "${@:2}" | "$CUTOR" --device "$1" --json; }
gpu() { on gpu "$@"; }
# of COMMAND FILTER: jq over the list of that command's results in $json.
of() { jq -sc "map(select(.command == \"$1\")) | $2" <<<"$json"; }

json=$(gpu "load $kernels" 'alloc mine int[4] = i + 1' 'launch wild' 'launch wild check=off' \
    "$(cat "$SRCDIR/lessons/tour.cutor")" 'print mine')
same "a mistake is held back, and with check=off faults" '["out-of-bounds","out-of-bounds"]' \
    "$(of launch '.[:2] | map(.findings[0].kind)')"
has "the GPU names the fault" cudaErrorIllegalAddress "$(of launch '.[1].findings[0].message')"
same "then all seven kernels are verified on the GPU" 7 \
    "$(of launch '.[2:] | map(select(.ok and (.device | test("sim") | not))) | length')"
same "and the arrays are intact" '[1,2,3,4]' "$(of print '.[0].value')"

json=$(gpu "load $kernels" 'launch sparse' 'print out[0:8:2]' again 'expect out[1] == out[1]')
same "device printf, and a variable that again resets" '"call 6\n" "call 6\n"' \
    "$(of launch '.[0].output') $(of again '.[0].output')"
same "bytes that look unwritten are kept" '[195,245,195,245]' "$(of print '.[0].value')"
same "bytes that nothing wrote stay uninitialised" false "$(of expect '.[0].ok')"

json=$(gpu "load $kernels" 'launch compact' 'launch compact n=2000')
same "a large launch is checked on some blocks, and a small one on all" '[[true,2],[true,8]]' \
    "$(of launch 'map([.ok, .blocks_checked])')"

json=$(gpu '__global__ void late(const int *a) { if (blockIdx.x == 700) *(int *)a = 5; }' \
    'alloc a int[1] = 1' 'late<<<900, 256>>>(a)' 'print a')
same "a store through a const pointer comes back, from a block that was not checked" '[5]' \
    "$(of print '.[0].value')"

looks=("load $kernels" 'launch warpsum grid=8 block=64 n=5000' 'shuffles block=5 warp=1' shuffles
    partials 'launch coopsum grid=3 n=999' shuffles 'launch partition n=50' 'shuffles warp=1'
    'launch blocksum grid=9 block=100 n=9999' partials 'launch halves fresh' 'shuffles warp=1')
facts='map(.values // (.stages | map([.line, .op, .mask, .sent, .source, .received])))'
json=$(on sim "${looks[@]}")
simulated="$(of shuffles "$facts") $(of partials "$facts")"
json=$(gpu "${looks[@]}")
same "shuffles and partials come from probes" '["gpu"] ["gpu"]' \
    "$(of shuffles 'map(.origin) | unique') $(of partials 'map(.origin) | unique')"
same "and record what the simulator computes" "$simulated" \
    "$(of shuffles "$facts") $(of partials "$facts")"

json=$(gpu 'launch strided grid=3000 n=750K' timeline compare bench 'occupancy block=96' \
    'occupancy blocksum block=64 shared=20000' 'sweep warpsum n=4K grid=2 block=32,48,64')
same "the timeline has every block, on many SMs" '["gpu",3000,true,true]' \
    "$(of timeline '.[0] | [.origin, (.blocks | length), .busy_sms > 1,
        all(.blocks[]; .end_us >= .start_us)]')"
same "compare finds an exact kernel the same" '[true,null]' "$(of compare '.[0] | [.same, .cause]')"
same "bench measures, and counts bytes read plus written" '[true,6144000,null,true]' \
    "$(of bench '.[0] | [.min_ms <= .ms and .ms <= .max_ms, (.gbps * .ms * 1e6 | round),
        .estimate_ms, .in_cache]')"
same "occupancy agrees with CUDA's API" '[true,true]' \
    "$(of occupancy 'map(.blocks_per_sm == .api_blocks_per_sm)')"
same "a sweep measures what it can" '[true,false,true]' "$(of sweep '.[0].points | map(has("ms"))')"

# A script stops at these faults, so they need a shell at a terminal.
coproc terminal { COLUMNS=500 TERM=dumb script -qec "exec '$CUTOR' --device gpu" /dev/null; }
# enter TEXT: types it, and leaves all that appears before the next prompt in $shown.
enter() {
    local letter
    shown=
    printf %b "$1" >&"${terminal[1]}"
    while [[ $shown != *'cutor> ' ]] && IFS= read -rN1 -t 60 letter <&"${terminal[0]}"; do
        shown+=$letter
    done
    shown=$(tr -s ' \r\n' ' ' <<<"$shown")
}
recovers() {
    enter 'print sum(mine)\n'
    has "  the arrays are intact" 4950 "$shown"
    enter 'launch vecadd n=1000\n'
    has "  the next launch works" PASSED "$shown"
}
worker() { pgrep -P "$(pgrep -P "$(pgrep -P "${terminal_PID:?}")")"; }

enter ''
enter "load $kernels\n"
enter 'alloc mine int[100] = i\n'
enter "alloc left char[$((${memory_mib:?} * 6 / 10)) * 1M]\n"
if [[ $shown == *error* ]]; then
    echo "# this machine cannot hold arrays that fill its GPU, so that fault is not tried"
else
    enter "alloc right char[len(left)]\n"
    enter 'launch two_arrays a=left b=right grid=1 block=1 check=off\n'
    has "running out of device memory is named" "the GPU is out of memory" "$shown"
    recovers
fi

printf 'launch slow block=32 check=off\n' >&"${terminal[1]}"
sleep 1
enter '\003'
has "Ctrl-C stops a long kernel" nterrupted "$shown"
recovers

kill -KILL "$(worker)"
sleep 0.5
enter 'launch indexing n=10\n'
has "a worker killed while idle is replaced" "ended by signal 9" "$shown"
recovers

printf 'launch slow block=32 check=off\n' >&"${terminal[1]}"
sleep 1
kill -KILL "$(worker)"
enter ''
has "a worker killed in a kernel is reported" "ended by signal 9" "$shown"
recovers
enter 'quit\n'
