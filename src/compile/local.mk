libcutor_a_SOURCES += \
	src/compile/advice.c src/compile/advice.h \
	src/compile/builder.c src/compile/builder.h \
	src/compile/cache.c src/compile/cache.h \
	src/compile/compile.c src/compile/compile.h \
	src/compile/confine.c src/compile/confine.h \
	src/compile/executable.c src/compile/executable.h \
	src/compile/flags.c src/compile/flags.h \
	src/compile/headers.c src/compile/headers.h \
	src/compile/hints.c src/compile/hints.h \
	src/compile/link.c \
	src/compile/log.c src/compile/log.h \
	src/compile/object.c \
	src/compile/outdated.c src/compile/outdated.h \
	src/compile/process.c src/compile/process.h \
	src/compile/resources.c src/compile/resources.h \
	src/compile/scan.c src/compile/scan.h \
	src/compile/scratch.c src/compile/scratch.h \
	src/compile/source.c src/compile/source.h \
	src/compile/tokens.c src/compile/tokens.h \
	src/compile/toolchain.c src/compile/toolchain.h \
	src/compile/toolkit.c src/compile/toolkit.h

# Without the sanitizers, which would fight it for fopen and cannot run under a memory limit.
cutor_PROGRAMS += cutor-nvrtc
cutor_nvrtc_SOURCES = src/compile/nvrtc.c
cutor_nvrtc_CFLAGS = -std=gnu11 -Wall -Wextra $(WERROR)
cutor_nvrtc_LDFLAGS = -rdynamic
cutor_nvrtc_LDADD = $(DEPS_LIBS) -ldl

nobase_dist_cutor_DATA += include/nvrtc/prelude.h \
	include/compat/__cutor_fields.h include/compat/crt/host_runtime.h \
	include/compat/__cutor_preload.h \
	include/compat/__cutor_removed.h include/compat/cuda_runtime.h \
	include/compat/cuda_runtime_api.h include/compat/driver_types.h include/compat/nvToolsExt.h

check_PROGRAMS += tests/compile/test
tests_compile_test_SOURCES = tests/compile/test.c tests/compile/scan.c tests/compile/scan.h
TESTS += tests/compile/test

nobase_dist_cutor_DATA += \
	include/clang/__cutor_atomics.h \
	include/clang/__cutor_attributes.def \
	include/clang/__cutor_device.h \
	include/clang/__cutor_errors.def \
	include/clang/__cutor_host_math.h \
	include/clang/__cutor_math.h \
	include/clang/__cutor_overloads.h \
	include/clang/__cutor_properties.def \
	include/clang/__cutor_warp.h \
	include/clang/builtin_types.h \
	include/clang/cooperative_groups.h \
	include/clang/cooperative_groups/reduce.h \
	include/clang/cooperative_groups/scan.h \
	include/clang/cuda.h \
	include/clang/cuda_device_runtime_api.h \
	include/clang/cuda_profiler_api.h \
	include/clang/cuda_runtime.h \
	include/clang/cuda_runtime_api.h \
	include/clang/device_atomic_functions.h \
	include/clang/device_functions.h \
	include/clang/device_launch_parameters.h \
	include/clang/driver_types.h \
	include/clang/math_constants.h \
	include/clang/math_functions.h \
	include/clang/vector_functions.h \
	include/clang/vector_types.h
