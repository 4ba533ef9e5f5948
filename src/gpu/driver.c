/* driver.c - looks the calls up at run time, so that the worker also starts with no driver. */
#include "gpu/driver.h"

#include <dlfcn.h>

int driver_load(Driver *driver) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
#define X(name) &&(driver->name = dlsym(library, #name))
    return library DRIVER_CALLS(X);
#undef X
}
