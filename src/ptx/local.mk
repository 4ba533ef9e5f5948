libcutor_a_SOURCES += src/ptx/debug.h src/ptx/module.h
