libcutor_a_SOURCES += \
	src/base/error.c src/base/error.h \
	src/base/interrupt.c src/base/interrupt.h \
	src/base/parent.h \
	src/base/paths.c src/base/paths.h \
	src/base/replace.c src/base/replace.h \
	src/base/words.c src/base/words.h
