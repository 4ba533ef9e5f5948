libcutor_a_SOURCES += src/view/finding/finding.c src/view/finding/finding.h src/view/finding/json.c
