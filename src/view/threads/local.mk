libcutor_a_SOURCES += \
	src/view/threads/formula.c src/view/threads/formula.h \
	src/view/threads/json.c \
	src/view/threads/table.c src/view/threads/table.h \
	src/view/threads/threads.c src/view/threads/threads.h
