libcutor_a_SOURCES += \
	src/expr/allocate.c src/expr/arrange.c src/expr/array.c \
	src/expr/array.h src/expr/bind.c src/expr/datafile.c \
	src/expr/datafile.h src/expr/element.h src/expr/elementwise.c \
	src/expr/expr.h src/expr/field.c src/expr/format.h \
	src/expr/function.h src/expr/functions.c src/expr/image.c \
	src/expr/node.c src/expr/npy.c src/expr/number.c \
	src/expr/operators.c src/expr/parse.c src/expr/path.c src/expr/plan.h \
	src/expr/png.c src/expr/product.c src/expr/reduce.c \
	src/expr/subscript.c src/expr/syntax.h src/expr/table.c \
	src/expr/table_write.c src/expr/token.c src/expr/verdict.c

check_PROGRAMS += tests/expr/expr
tests_expr_expr_SOURCES = tests/expr/language.c tests/expr/files.c tests/expr/variants.c \
	tests/expr/suite.h
TESTS += tests/expr/expr

# At -O2, gcc leaves loops of unknown length alone, and all loops over a chunk are such.
src/expr/%.$(OBJEXT): AM_CFLAGS += -ftree-vectorize
