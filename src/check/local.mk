libcutor_a_SOURCES += src/trace/finding.c src/trace/finding.h src/check/check.h
