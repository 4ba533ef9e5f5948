libcutor_a_SOURCES += \
	src/view/inside/access.c \
	src/view/inside/branches.c \
	src/view/inside/formula.c src/view/inside/formula.h \
	src/view/inside/funnel.c \
	src/view/inside/inspect.h \
	src/view/inside/partials.c \
	src/view/inside/profile.c src/view/inside/profile.h \
	src/view/inside/request.c src/view/inside/request.h \
	src/view/inside/shared.c \
	src/view/inside/shuffles.c \
	src/view/inside/stages.c src/view/inside/stages.h \
	src/view/inside/table.c src/view/inside/table.h \
	src/view/inside/text.c src/view/inside/text.h \
	src/view/inside/thread_table.c src/view/inside/thread_table.h \
	src/view/inside/threads.c
