#!/bin/bash
# The report page: its facts and its size, and in headless Chromium what it shows and how it steps.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"
cutor() { "$CUTOR" --device sim -c "$1" 2>&1; }
facts() { sed -n 's|^<script id="facts" type="application/json">\(.*\)</script>$|\1|p' "$1" | jq -c "$2"; }

cutor 'alloc in float[128] = i; launch warpsum grid=2 block=64; report sums.html' >/dev/null
same "blocks add up their halves" "[\"$((63 * 64 / 2))\",\"$((127 * 128 / 2 - 63 * 64 / 2))\"]" "$(facts sums.html '.outputs[0].values')"
same "lane 0 folds 0 to 31" '["16","48","112","240","496"]' "$(facts sums.html '[.stages[0:5][].holds[0]]')"
same "shared memory has each warp's sum" '["496","1520"]' "$(facts sums.html '.moments[0].states[0].values[0:2]')"
same "nothing comes from outside" "" "$(grep -oE '(src|href)="[^#d"][^"]*"|@import|url\(' sums.html)"
cutor 'launch warpsum256 block=128 n=128; report lucky.html' >/dev/null
same "a right result with an error has failed" '[true,true]' "$(facts lucky.html '[.checks[0].passed, .failed]')"

echo kernel >my.cu
has "only a page is overwritten" "must end in .html" "$(cutor 'launch indexing n=32; report my.cu')"
same "so the kernel is intact" kernel "$(cat my.cu)"
has "a folder that is missing" "nowhere" "$(cutor 'launch indexing n=32; report "nowhere/a.html"')"
has "before any launch" launch "$(cutor report)"

markup='</script><img src=x onerror=hacked()><!--<script>@SCRIPT@&amp;'
name='<img src=y onerror=hacked()>é.cu'
cat >"$name" <<END
__global__ void loud(int *out) { // $markup
    printf("$markup \\033[2J\\377 %d\\n", threadIdx.x);
    out[threadIdx.x] = __shfl_xor_sync(~0u, 1, 1); /* $markup */
}
__global__ void vast(double *out) {
    __shared__ double a[3000], b[3000];
    double x = threadIdx.x / 7.0;
    for (int k = 0; k < (blockIdx.x == 0 ? 300 : 0); k++) {
        for (int j = threadIdx.x; j < 3000 && k < 10; j += 32)
            a[j] = b[j] = -x * 1e-200 / (j + 3);
        __syncthreads();
        for (int j = 1; j < 8; j *= 2)
            x += __shfl_xor_sync(~0u, x, j) / 1e3;
        if (k < 40)
            printf("%0200d <<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<\\n", k);
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = 1 / (blockIdx.x + 3.0);
}
END
yes "// $(printf '<%.0s' {1..400})" | head -500 >>"$name"
cutor "load \"$name\"" >/dev/null || skip "there is no CUDA compiler"
screen=$(cutor "load \"$name\"; alloc out double[5000] = 0; vast<<<5000, 32>>>(out); report vast.html")
check "a vast launch stays under 5 MB" test "$(wc -c <vast.html)" -lt 5000000
for part in "904 of the 5,000 blocks" "shuffles after" "Shared memory after" "lines of $name" "lines of printf output"; do
    has "the page says that it left out: $part" "$part" "$(facts vast.html '.left_out | join(" ")')"
done
has "and so does the command" "left out" "$(tail -20 <<<"$screen")"
sed -i '5,$d' "$name"
cutor "load \"$name\"; alloc out int[31] = 0; loud<<<1, 32>>>(out); report loud.html" >/dev/null

cutor 'alloc in float[8] = i; launch blocksum grid=1 block=8; report tree.html' >/dev/null

browser=$(command -v chromium chromium-browser google-chrome | head -1)
if [ -z "$browser" ]; then
    echo "there is no Chromium, so the pages were not opened"
    [ "$failures" -gt 0 ] || exit 77
    finish
fi

# One browser opens each page in a frame, presses keys in it, and leaves its answers as JSON.
cat >driver.html <<'END'
<iframe src="sums.html"></iframe><iframe src="loud.html"></iframe><iframe src="tree.html"></iframe>
<script>
onload = () => {
  const [sums, loud, tree] = [0, 1, 2].map((k) => frames[k].document);
  const press = (page, id, key) => {
    const section = page.getElementById(id);
    section.focus();
    section.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    return section.querySelector(".position").textContent + ": " + section.querySelector("p").textContent;
  };
  const colours = () => ["color", "backgroundColor"].map((name) => getComputedStyle(sums.body)[name].match(/\d+/)[0] > 128);
  const before = colours();
  sums.querySelector("nav button").click();
  document.body.textContent = "ANSWERS " + encodeURIComponent(JSON.stringify({
    forth: press(sums, "shuffles", "ArrowRight"),
    back: press(sums, "shuffles", "ArrowLeft"),
    first: press(sums, "shuffles", "ArrowLeft"),
    shared: press(tree, "shared", "ArrowRight"),
    written: [...tree.querySelectorAll("#shared .written")].map((cell) => cell.textContent).join(" "),
    themes: [before, colours()].sort(),
    sections: [sums, loud].map((page) => [...page.querySelectorAll("section[id]")].map(({id}) => id).join(" ")),
    injected: loud.querySelectorAll("img, main script").length,
    texts: ["source", "output", "findings"].map((id) => loud.getElementById(id).textContent),
  }));
};
</script>
END
flags=(--headless --disable-gpu --allow-file-access-from-files --user-data-dir="$scratch/browser"
    --disable-background-networking --disable-component-update --enable-logging=stderr)
[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
encoded=$(timeout 120 "$browser" "${flags[@]}" --dump-dom "file://$scratch/driver.html" 2>browser.log |
    sed -n 's/.*<body>ANSWERS \([^<]*\)<.*/\1/p')
answer() { printf '%b' "${encoded//%/\\x}" | jq -cr "$1"; }

same "no script error, and nothing refused" "" "$(grep CONSOLE browser.log)"
same "every section is drawn" "blocks shuffles shared access source left-out" "$(answer '.sections[0]')"
has "the right arrow steps on" "stage 2 of 10: Lane 0 gets 32 from lane 8, and then holds 16 + 32 = 48." "$(answer .forth)"
has "the left arrow steps back" "stage 1 of 10: Lane 0 gets 16 from lane 16" "$(answer .back)"
has "but not past the start" "stage 1 of 10" "$(answer .first)"
has "shared memory steps too" "step 2 of 4" "$(answer .shared)"
same "and marks the halved tree" "4 6 8 10" "$(answer .written)"
same "dark on light, and light on dark" "[[false,true],[true,false]]" "$(answer .themes)"
same "markup makes no element" 0 "$(answer .injected)"
has "markup in the source is text" "$markup" "$(answer '.texts[0]')"
has "and in a file's name" "$name" "$(answer '.texts[0]')"
has "and in printf output" "$markup" "$(answer '.texts[1]')"
has "a finding is shown with its place" "$name:3" "$(answer '.texts[2]')"
finish
