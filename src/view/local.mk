libcutor_a_SOURCES += \
	src/view/array.c src/view/array.h \
	src/view/code.c src/view/code.h \
	src/view/numbers.c src/view/numbers.h \
	src/view/prose.c src/view/prose.h \
	src/view/screen.c src/view/screen.h \
	src/view/verdict.c src/view/verdict.h
libcutor_a_SOURCES += src/view/progress.c src/view/progress.h
