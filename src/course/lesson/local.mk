libcutor_a_SOURCES += \
	src/course/path.c src/course/path.h src/course/progress.c src/course/progress.h \
	src/commands/lesson.c src/commands/lesson.h
