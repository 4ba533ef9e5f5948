/* generator.c - writes a CUDA program of random kernels: `generator FIRST_SEED COUNT`.
 *
 * Each kernel is finite and fully defined by CUDA, so a GPU and the simulator must print the same
 * hash for it, and any finding is a false alarm. Expressions have no side effects, and the helpers
 * of generated.cuh guard what C++ leaves undefined. A statement knows which threads reach it
 * together, and uses a barrier or a warp function only where that is right.
 *
 * The grammar is data. In a production, $ and a letter stands for a production of that symbol;
 * $# is a number that names this production's variables, $m the mask of the lanes that are here,
 * and $( ... $) a body that only the lanes of mask m$# enter. */
#include <glib.h>
#include <stdio.h>

typedef struct {
    char letter;
    const char *const *leaves, *const *branches; /* a leaf is taken where the depth runs out */
} Symbol;

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): long productions span lines */
/* clang-format off */
static const Symbol symbols[] = {
    {'k', LIST("0", "1", "2", "3"), NULL},
    {'n', LIST("1", "2", "3", "4", "5", "7", "8", "13", "16", "24", "31"), NULL},
    {'z', LIST("2", "4", "8", "16", "32", "32"), NULL},
    {'o', LIST("+", "-", "*", "&", "|", "^", "+"), NULL},
    {'r', LIST("+", "-", "*", "/", "+", "*"), NULL},
    {'<', LIST("<", "<=", ">", ">=", "==", "!=", "<", ">"), NULL},
    {'R', LIST("rn", "rz", "rd", "ru"), NULL},
    {'U', LIST("u$k", "u$k", "u$k", "u$k", "r.word", "r.pair[$k % 2]"), NULL},
    {'u', /* unsigned */
     LIST("$U", "$U", "$U", "$U", "$nu", "0x80000000u", "0xffffffffu", "1000003u", "tid", "lane",
          "threadIdx.x", "threadIdx.y", "blockIdx.x", "blockDim.x", "(u32)r.tiny", "(u32)r.small"),
     LIST("($u $o $u)", "($u $o $u)", "($u * $u + $u)", "~$u", "(0 - $u)", "($u << $n)", "($u >> $n)",
          "($u << ($u & 31))", "(u32)((int)$u >> ($u & 31))", "($u / $nu)", "(u32)((int)$u % $n)",
          "quotient($u, $u)", "(u32)quotient((int)$u, (int)$u)", "modulo($u, $u)",
          "(u32)modulo((int)$u, (int)$u % 100)", "(u32)(signed char)$u", "(u32)(short)$u",
          "(u32)(unsigned char)$u", "(u32)(unsigned short)((short)$u / $n)", "min($u, $u)",
          "(u32)max((int)$u, (int)$u)", "__umulhi($u, $u)", "(u32)__mul24($u, $u)",
          "(u32)__popc($u)", "(u32)__clz($u)", "(u32)__ffsll($w)", "__brev($u)",
          "__byte_perm($u, $u, $u & 0x7777)", "__funnelshift_r($u, $u, $u)", "__usad($u, $u, $u)",
          "($c ? $u : $u)", "(u32)$c", "(u32)$w", "(u32)($w >> 32)", "(u32)bits($f)",
          "(u32)__float2int_$R(number($f))", "__double2uint_$R(number($d))", "array[$u % 8]",
          "array[$k]", "in[$u % INPUTS]", "in[tid]", "table[$u % 16]", "(u32)r.bytes[$u % 3]",
          "(u32)((const short *)in)[$u % INPUTS]", "((const uint4 *)in)[$u % (INPUTS / 4)].z",
          "recurse($u % 5, $u)")},
    {'w', /* 64 bits */
     LIST("w0", "w1", "r.wide", "$null", "0x8000000000000000ull", "(u64)$U", "(u64)(int)$U"),
     LIST("($w $o $w)", "($w $o $w)", "((u64)$u * $u)", "(u64)((s64)(int)$u * (int)$u)",
          "($w << ($u & 63))", "($w >> $n)", "(u64)((s64)$w >> ($u & 63))", "quotient($w, $w)",
          "(u64)modulo((s64)$w, (s64)(int)$u)", "($w % $null)", "__umul64hi($w, $w)",
          "(u64)min((s64)$w, (s64)$w)", "($c ? $w : $w)", "bits($d)",
          "(u64)__float2ll_$R(number($f))")},
    {'f', /* float */
     LIST("f0", "f1", "f0", "f1", "r.real", "$n.f", "0.$nf", "-0.f", "1e-$nf", "(float)($U % 1000)"),
     LIST("($f $r $f)", "($f $r $f)", "fmaf($f, $f, $f)", "(- $f)", "fabsf($f)", "sqrtf(fabsf($f))",
          "fminf($f, $f)", "fmaxf($f, $f)", "floorf($f)", "rintf($f)", "__fadd_$R($f, $f)",
          "__fmul_$R($f, $f)", "__saturatef($f)", "(float)(int)$u", "(float)$w", "(float)$d",
          "($c ? $f : $f)")},
    {'d', /* double */
     LIST("d0", "d0", "$n.0", "0.$n", "(double)f0", "(double)(int)$U"),
     LIST("($d $r $d)", "($d $r $d)", "fma($d, $d, $d)", "sqrt(fabs($d))", "fmax($d, $d)", "trunc($d)",
          "__dadd_$R($d, $d)", "(double)(s64)$w", "(double)$u", "(double)$f", "($c ? $d : $d)")},
    {'c', /* a condition */
     LIST("($U >> $n & 1)", "($U % 3 == 0)", "(lane $< $nu)", "($U < $U)", "(tid % $nu == 0)"),
     LIST("($u $< $u)", "((int)$u $< (int)$u)", "($w $< $w)", "((s64)$w $< (s64)$w)", "($f $< $f)",
          "($d $< $d)", "($c && $c)", "($c || $c)", "!$c", "($c != $c)", "($u % 4 $< 1u * $k)")},
    {'s', /* a statement for threads that may be anywhere */
     LIST("$U += $u;", "$U ^= $u;", "$U = $u + $U;", "w0 += $w;", "w1 = $w;", "f0 = $f;", "f1 += $f;",
          "d0 = $d;", "array[$u % 8] += $u;", "r.tiny = $u;", "r.small += $u % 999;", "r.wide ^= $w;",
          "r.real = $f;", "r.bytes[$u % 3] = $u;", "sum = sum * 31 + $u;", "sum += bits($f);",
          "{ u32 t = u0; u0 = u1; u1 = u2; u2 = t; }", "r = stir(r, $u);", "bump(&array[$u % 8], $u);",
          "bump($c ? &own[0] : $c ? &array[1] : &r.word, $u);", "own[1] += $u;",
          "atomicAdd(&totals[$k], $u);", "atomicMax(&totals[4 + $k], $u);",
          "if ($c) atomicXor(&totals[8 + $u % 4], $u);", "$U += $A;"),
     LIST("if ($c) {\n$S}", "if ($c) {\n$S} else {\n$S}",
          "for (u32 i$# = 0, n$# = $u % 5; i$# < n$#; i$#++) {\nu$k += i$#;\n$S}",
          "for (int i$# = 0; i$# < 4; i$#++) {\nif ($c) continue;\n$Sif ($c) break;\n$S}",
          "{ int i$# = 0; do {\n$S} while (++i$# < 4 && $c); }",
          "switch ($u % 7) {\ncase 0: $s break;\ncase 1: $s\ncase 2: $s break;\n"
          "case 3: $s break;\ncase 5: $s break;\ndefault: $s\n}",
          "for (int i$# = 0; i$# < 3; i$#++) {\nfor (u32 j = $u % 3; j; j--) {\n$s\n"
          "if ($c) goto out$#;\n}\n$s\n}\nout$#:;")},
    {'S', LIST("$s\n", "$s\n$s\n"), NULL},
    {'A', LIST("u$k", "u$k", "u$k", "steps[$u % 3]($u)", "atomicAdd(&own[0], $u)"), NULL},
    {'v', /* a statement for the lanes of a known mask */
     LIST("$s", "$s", "$s", "$U += __shfl_sync($m, $u, member($m, $u));",
          "d0 = __shfl_sync($m, $d, member($m, $u));", "$U ^= __ballot_sync($m, $c);",
          "$U += __any_sync($m, $c) + 2 * __all_sync($m, $c);", "$U += __match_any_sync($m, $u % 5);",
          "{ u32 by = $n, t = __shfl_down_sync($m, $u, by); if (has($m, lane + by)) $U += t; }",
          "{ u32 by = $k; float t = __shfl_up_sync($m, $f, by, $z); if (lane >= by && "
          "has($m, lane - by)) f0 += t; }",
          "{ u32 by = $n; u64 t = __shfl_xor_sync($m, $w, by); w1 += has($m, lane ^ by) ? t : 1; }",
          "{ tile[tid] = $u; __syncwarp($m); $U += tile[tid - lane + member($m, $u)]; "
          "__syncwarp($m); }"),
     LIST("$s", "{ u32 m$# = __ballot_sync($m, $c);\nif (has(m$#, lane)) {\n$($V$)} }",
          "{ u32 m$# = __ballot_sync($m, $c);\nif (has(m$#, lane)) {\n$($V$)} else {\n"
          "m$# ^= $m;\n$($V$)} }",
          "{ u32 m$# = $m;\nfor (u32 n$# = $u % 4; m$# = __ballot_sync(m$#, n$#), n$#; n$#--) {\n"
          "$($V$)} }",
          "{ u32 m$# = __match_any_sync($m, $u % 3);\n$($V$)}")},
    {'V', LIST("$v\n", "$v\n$v\n"), NULL},
    {'b', /* a statement for the whole block */
     LIST("$v", "$v", "$U += __syncthreads_count($c);", "$U += __syncthreads_or($c && $c) != 0;",
          "{ tile[tid] = $u; __syncthreads(); $U += tile[$u % threads]; __syncthreads(); }",
          "{ if (tid < 8) cells[tid] = $u; __syncthreads(); if ($c) atomicAdd(&cells[$u % 4], $u);\n"
          "atomicMin((int *)&cells[4 + $k], (int)$u); __syncthreads(); $U += cells[$u % 8]; "
          "__syncthreads(); }"),
     LIST("$v", "$v", "$v", "$s", "if (__syncthreads_count($c) % 2) {\n$b\n} else {\n$b\n}",
          "for (u32 i$# = 0; i$# <= blockIdx.x; i$#++) {\n$b\n$b\n}",
          "{ tile[tid] = $u; __syncthreads();\nfor (u32 h = 64; h; h /= 2) { if (tid < h && "
          "tid + h < threads) tile[tid] += tile[tid + h]; __syncthreads(); }\n"
          "$U ^= tile[0]; __syncthreads(); }")},
    {'e', /* how a kernel ends: some threads may leave early */
     LIST("$b", "if ($c) { FINISH; return; }\n$s",
          "{ u32 m$# = __ballot_sync($m, $c);\nif (!has(m$#, lane)) { FINISH; return; }\n$($V$)}"),
     NULL},
    {'q', LIST("__noinline__", "__forceinline__", ""), NULL},
    {'g', LIST("32", "64", "96", "128", "40", "9", "dim3(16, 4)", "dim3(5, 9)", "dim3(4, 4, 3)"), NULL},
    {'K',
     LIST("__device__ $q u32 helper(THREAD_PARAMETERS) {\nVARIABLES;\n$S$v\nif ($c) return $u;\n$s\n"
          "return DIGEST;\n}\n"
          "__global__ void kernel(KERNEL_PARAMETERS) {\nSTART;\n$b\n$b\n"
          "$U += helper(THREAD_ARGUMENTS($u));\n$b\n$b\n$e\nFINISH;\n}\n"
          "const dim3 block = $g;\n"),
     NULL},
};
/* clang-format on */
/* NOLINTEND(bugprone-suspicious-missing-comma) */

enum {
    STATEMENT_DEPTH = 3,
    EXPRESSION_DEPTH = 3,
};

typedef struct {
    int statements, expressions; /* how much deeper each may nest */
    int mask;                    /* the number of the mask variable in force */
} Place;

static GRand *dice;
static int names;

static const Symbol *symbol_for(char letter) {
    for (guint i = 0; i < G_N_ELEMENTS(symbols); i++)
        if (symbols[i].letter == letter)
            return &symbols[i];
    g_error("the grammar has no symbol %c", letter);
}

static const char *choose(const Symbol *symbol, Place *place) {
    gboolean is_statement = symbol->letter == 's' || symbol->letter == 'v' || symbol->letter == 'b';
    int *depth = is_statement ? &place->statements : &place->expressions;
    const char *const *choices = symbol->leaves;
    if (symbol->branches && g_rand_int_range(dice, 0, 4) < *depth) {
        choices = symbol->branches;
        --*depth;
    }
    return choices[g_rand_int_range(dice, 0, g_strv_length((char **)choices))];
}

static void expand(char letter, Place place) {
    int name = ++names, outer_mask = place.mask;
    for (const char *at = choose(symbol_for(letter), &place); *at; at++) {
        if (*at != '$')
            putchar(*at);
        else if (*++at == '#')
            printf("%d", name);
        else if (*at == 'm')
            printf("m%d", place.mask);
        else if (*at == '(' || *at == ')')
            place.mask = *at == '(' ? name : outer_mask;
        else
            expand(*at, place);
    }
}

int main(int argc, char **argv) {
    guint64 first, count;
    if (argc != 3 || !g_ascii_string_to_unsigned(argv[1], 10, 0, G_MAXINT32, &first, NULL) ||
        !g_ascii_string_to_unsigned(argv[2], 10, 1, G_MAXINT32, &count, NULL)) {
        fputs("usage: generator FIRST_SEED COUNT\n", stderr);
        return 2;
    }
    puts("#include \"generated.cuh\"");
    for (guint seed = first; seed < first + count; seed++) {
        dice = g_rand_new_with_seed(seed);
        names = 0;
        printf("namespace case%u {\n", seed);
        expand('K', (Place){STATEMENT_DEPTH, EXPRESSION_DEPTH, 0});
        puts("}");
        g_rand_free(dice);
    }
    puts("int main() {\nint failed = cudaDeviceSetLimit(cudaLimitStackSize, 4096);");
    for (guint seed = first; seed < first + count; seed++)
        printf("failed |= run(%u, case%u::kernel, case%u::block);\n", seed, seed, seed);
    puts("return failed;\n}");
    return 0;
}
