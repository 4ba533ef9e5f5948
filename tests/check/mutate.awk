# Prints a kernel's file again for each mutant, with the kernel renamed, and lists the mutants on
# standard error. Number 0 is the kernel as it is. A guard is each term of the condition of an `if`
# or of a `? :` that reads an array; a strided loop's guard is loosened instead.

function emit(at, changed, what,    i, text) {
    for (i = 1; i <= NR; i++) {
        text = i == at ? changed : lines[i]
        sub("void " name "\\(", "void " name "_" count "(", text)
        print text
    }
    print name "_" count++, what >"/dev/stderr"
}

# Each term of the condition, which starts at `from` in line `at`, becomes one that lets all pass.
function drop_terms(at, from, condition,    line, terms, total, i, start) {
    line = lines[at]
    total = split(condition, terms, / (&&|\|\|) /)
    for (i = 1; i <= total; i++) {
        start = from + index(condition, terms[i]) - 1
        emit(at, substr(line, 1, start - 1) (lines[at + 1] ~ /return;/ ? "false" : "true") \
            substr(line, start + length(terms[i])), terms[i])
    }
}

{ lines[NR] = $0 }

END {
    count = 0
    emit(0, "", "original")
    for (at = 1; at <= NR; at++) {
        code = lines[at]
        sub(/ *\/\/.*/, "", code)
        if (code ~ /__syncthreads\(\);|\.sync\(\);/) {
            emit(at, "", "barrier")
        } else if (match(code, /atomicAdd\(total, /)) {
            emit(at, "*total += (" substr(code, RSTART + RLENGTH), "atomic")
        } else if (sub(/; i < n;/, "; i <= n;", code)) {
            emit(at, code, "i < n")
        } else if (match(code, /if \(.*\)/)) {
            drop_terms(at, RSTART + 4, substr(code, RSTART + 4, RLENGTH - 5))
        } else if (match(code, / = .* \? [a-z]+\[/)) {
            drop_terms(at, RSTART + 3, substr(code, RSTART + 3, index(code, " ? ") - RSTART - 3))
        } else if (match(code, /bool in[a-z_]* = .*;/)) {
            start = index(code, " = ") + 3
            drop_terms(at, start, substr(code, start, length(code) - start))
        }
    }
}
