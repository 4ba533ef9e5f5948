libcutor_a_SOURCES += \
	src/view/shuffles/funnel.c \
	src/view/shuffles/json.c \
	src/view/shuffles/outcome.c src/view/shuffles/outcome.h \
	src/view/shuffles/shuffles.c src/view/shuffles/shuffles.h \
	src/view/shuffles/stages.c src/view/shuffles/stages.h
