libcutor_a_SOURCES += src/trace/finding.c src/trace/finding.h \
	src/check/check.c src/check/check.h src/check/ending.c src/check/faults.c src/check/faults.h \
	src/check/flow.c src/check/flow.h src/check/leftover.c src/check/leftover.h \
	src/check/meeting.c src/check/mistakes.h src/check/overrun.c src/check/pointer.c \
	src/check/scene.c src/check/scene.h src/check/census.c src/check/census.h src/check/undefined.c \
	src/check/race/contest.c src/check/race/contest.h \
	src/check/race/word.c src/check/race/watch.h \
	src/check/race/detector.c src/check/race/detector.h \
	src/check/race/excuses.c src/check/race/excuses.h \
	src/check/race/ledger.c src/check/race/ledger.h \
	src/check/race/order.c src/check/race/order.h src/check/race/proof.c src/check/race/proof.h \
	src/check/race/race.h src/check/race/races.c src/check/race/races.h \
	src/check/race/report.c src/check/race/report.h src/check/race/shadow.c src/check/race/shadow.h \
	src/check/race/signals.c src/check/race/signals.h src/check/race/wording.c

check_PROGRAMS += tests/check/random_races
tests_check_random_races_SOURCES = tests/check/random_races.c
TESTS += tests/check/random_races tests/check/kernels.sh tests/check/programs.sh \
	tests/check/mutants.sh tests/check/explain.sh tests/check/screens.sh
BENCHES += bench/checks.sh
