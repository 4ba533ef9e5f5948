# A shared library, built as a program is so that libtool is not needed. It is never unloaded, since
# its handlers run as the process ends.
cutor_PROGRAMS += libcutor-cudart.so
libcutor_cudart_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-soname,libcutor-cudart.so -Wl,-z,nodelete
# heap.c must call the program's own operator new, and not a copy from the static libsupc++.
libcutor_cudart_so_LDADD = $(LDADD) -lstdc++
libcutor_cudart_so_SOURCES = \
	src/cudart/allocation.c src/cudart/allocation.h \
	src/cudart/clock.c src/cudart/clock.h \
	src/cudart/copy.c \
	src/cudart/crash.c src/cudart/crash.h \
	src/cudart/device.c \
	src/cudart/execute.c src/cudart/execute.h \
	src/cudart/extent.c src/cudart/extent.h \
	src/cudart/function.c src/cudart/function.h \
	src/cudart/gpu_error.c src/cudart/gpu_error.h \
	src/cudart/guard.c src/cudart/guard.h \
	src/cudart/heap.c src/cudart/heap.h \
	src/cudart/journal.c src/cudart/journal.h \
	src/cudart/launch.c \
	src/cudart/memory.c \
	src/cudart/module.c src/cudart/module.h \
	src/cudart/overlap.c src/cudart/overlap.h \
	src/cudart/place.c src/cudart/place.h \
	src/cudart/profile.c src/cudart/profile.h \
	src/cudart/report.c src/cudart/report.h \
	src/cudart/runtime.c src/cudart/runtime.h \
	src/cudart/snapshot.c src/cudart/snapshot.h \
	src/cudart/stream.c src/cudart/stream.h \
	src/cudart/transfer.c src/cudart/transfer.h \
	src/cudart/unsupported.c \
	src/cudart/unwritten.c src/cudart/unwritten.h
