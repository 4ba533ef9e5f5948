libcutor_a_SOURCES += src/expr/array.h src/expr/expr.h src/expr/datafile.h
