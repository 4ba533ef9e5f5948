libcutor_a_SOURCES += \
	src/view/debug/debug.h \
	src/view/debug/json.c \
	src/view/debug/lanes.c \
	src/view/debug/place.c \
	src/view/debug/threads.c
