libcutor_a_SOURCES += \
	src/course/lesson/answer.c src/course/lesson/answer.h \
	src/course/lesson/catalog.c src/course/lesson/catalog.h \
	src/course/lesson/draw.c src/course/lesson/draw.h \
	src/course/lesson/host.h \
	src/course/lesson/lesson.h \
	src/course/lesson/parse.c \
	src/course/lesson/player.c src/course/lesson/player.h \
	src/course/lesson/playing.h \
	src/course/lesson/prompt.c src/course/lesson/prompt.h \
	src/course/lesson/prove.c src/course/lesson/prove.h \
	src/course/lesson/question.c \
	src/course/lesson/stage.c src/course/lesson/stage.h \
	src/course/lesson/task.c

TESTS += tests/lessons/course.sh tests/lessons/player.sh
