libcutor_a_SOURCES += src/view/finding/finding.h
