libcutor_a_SOURCES += src/commands/lab.c src/commands/lab.h
