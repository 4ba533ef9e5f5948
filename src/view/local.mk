libcutor_a_SOURCES += \
	src/view/numbers.c src/view/numbers.h \
	src/view/screen.c src/view/screen.h
