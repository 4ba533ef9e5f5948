libcutor_a_SOURCES += \
	src/program/child.c src/program/child.h \
	src/program/doctor.c \
	src/program/inspect.c src/program/inspect.h \
	src/program/nvcc.c \
	src/program/options.c src/program/options.h \
	src/program/program.h \
	src/program/run.c

TESTS += tests/program/build.sh tests/program/course.sh tests/program/run.sh \
	tests/program/runtime.sh
BENCHES += bench/run.sh
