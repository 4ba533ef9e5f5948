libcutor_a_SOURCES += \
	src/commands/debug/breakpoints.c \
	src/commands/debug/look.c \
	src/commands/debug/move.c \
	src/commands/debug/prompt.h \
	src/commands/debug/words.c

TESTS += tests/debug/debug.sh
BENCHES += bench/debug.sh
