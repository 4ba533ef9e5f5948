libcutor_a_SOURCES += src/compile/compile.h src/compile/scan.h
