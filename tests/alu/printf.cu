// Device printf: what it prints, and what it returns.
#include <cstdio>

#define SHOW(...) printf(" => %d\n", printf(__VA_ARGS__))

__global__ void formats(const char *none, double zero)
{
    SHOW("plain");
    SHOW("100%%");
    SHOW("%d %i %u %o %x %X %c", -1, 2, -3, 8, 255, 255, 'q');
    SHOW("%5d|%-5d|%05d|%+d|% d|%.3d|%#x|%#o", 1, 2, 3, 4, 5, 6, 7, 8);
    SHOW("%ld %lld %lu %llx %d %lld", -1l, 1ll << 40, ~0ul, ~0ull, 7, 8ll);
    SHOW("%hd %hu %hx", 70000, -1, -1);
    SHOW("%zd %zx", -sizeof(int), sizeof(int) << 40);
    SHOW("%f %e %g %E %G %a %A", 1.5f, 1e10, 1e-5, 2.5, 1e20, 1.0, 0.3);
    SHOW("%F %d", 1.5, 3);
    SHOW("%lf %8.2f|%-8.2f|%+.0f|%#.0f|%010.3f", 0.1, 3.14159, 2.5, 2.5, 3.0, -1.5);
    SHOW("%f %f %f %g", 1 / zero, -1 / zero, zero / zero, -zero);
    SHOW("%d %f %d %f", 1, 2.0, 3, 4.0);
    SHOW("%s|%8s|%-8s|%.2s|%3c|%-3c|", "ab", "cd", "ef", "ghij", 'k', 'l');
    SHOW("%s %p %p", none, none, (void *)0x1234);
    SHOW("%*d|%-*d|%d", 5, 1, 4, 2, 3);
    SHOW("%.*f", 2, 3.14159);
    SHOW("%y %d", 5, 6);
    SHOW("%d", 1, 2, 3);
    SHOW("ends in %");
    SHOW(none);
    SHOW("%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d",
         1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
         27, 28, 29, 30, 31, 32);
}

int main()
{
    formats<<<1, 1>>>(nullptr, 0);
    return cudaDeviceSynchronize() != cudaSuccess;
}
