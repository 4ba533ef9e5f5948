libcutor_a_SOURCES += \
	src/course/path.c src/course/path.h src/course/progress.c src/course/progress.h \
	src/course/lesson/answer.c src/course/lesson/answer.h \
	src/course/lesson/catalog.c src/course/lesson/catalog.h \
	src/course/lesson/draw.c src/course/lesson/draw.h \
	src/course/lesson/host.h src/course/lesson/lesson.h src/course/lesson/parse.c \
	src/course/lesson/markdown.c src/course/lesson/markdown.h \
	src/course/lesson/patch.c src/course/lesson/patch.h \
	src/course/lesson/player.c src/course/lesson/player.h \
	src/course/lesson/prompt.c src/course/lesson/prompt.h \
	src/course/lesson/prove.c src/course/lesson/prove.h \
	src/course/lesson/stage.c src/course/lesson/stage.h

TESTS += tests/lessons/course.sh tests/lessons/player.sh
