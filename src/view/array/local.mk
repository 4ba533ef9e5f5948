libcutor_a_SOURCES += \
	src/view/array/array.c \
	src/view/array/json.c \
	src/view/array/parts.c src/view/array/parts.h \
	src/view/array/planes.c
