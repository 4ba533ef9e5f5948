bin_PROGRAMS += cutor
cutor_SOURCES = \
	src/shell/arguments.c src/shell/arguments.h \
	src/shell/input.c src/shell/input.h \
	src/shell/main.c \
	src/shell/programs.c src/shell/programs.h \
	src/shell/terminal.c src/shell/terminal.h
cutor_CPPFLAGS = $(AM_CPPFLAGS) $(READLINE_CFLAGS)
cutor_LDADD = $(LDADD) $(READLINE_LIBS)

dist_man_MANS = docs/cutor.1
EXTRA_DIST += src/shell/completion.bash
bashcompletiondir = $(datadir)/bash-completion/completions
bashcompletion_DATA = src/shell/completion/cutor
CLEANFILES += $(bashcompletion_DATA)
$(bashcompletion_DATA): src/shell/completion.bash
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $< $@

check_PROGRAMS += tests/shell/commands
tests_shell_commands_SOURCES = tests/shell/commands.c tests/shell/manual.c \
	tests/shell/rig.c tests/shell/rig.h
TESTS += tests/shell/commands tests/shell/cli.sh tests/shell/faults.sh tests/shell/terminal.exp
BENCHES += bench/start.sh

docs: tests/shell/commands$(EXEEXT)
	$< --manual >$(srcdir)/docs/commands.md
.PHONY: docs
