EXTRA_PROGRAMS += cutor
cutor_SOURCES = \
	src/shell/arguments.c src/shell/arguments.h \
	src/shell/input.c src/shell/input.h \
	src/shell/main.c \
	src/shell/programs.c src/shell/programs.h \
	src/shell/terminal.c src/shell/terminal.h
cutor_CPPFLAGS = $(AM_CPPFLAGS) $(READLINE_CFLAGS)
cutor_LDADD = $(LDADD) $(READLINE_LIBS)
