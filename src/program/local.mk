libcutor_a_SOURCES += src/program/program.h
