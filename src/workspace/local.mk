libcutor_a_SOURCES += \
	src/workspace/argument.c \
	src/workspace/bind.c src/workspace/bind.h \
	src/workspace/binding.h \
	src/workspace/catalog.c \
	src/workspace/instance.c \
	src/workspace/kernel.c src/workspace/kernel.h \
	src/workspace/launch.c src/workspace/launch.h \
	src/workspace/names.c \
	src/workspace/replay.c src/workspace/replay.h \
	src/workspace/request.c src/workspace/request.h \
	src/workspace/rules.c src/workspace/rules.h \
	src/workspace/run.c \
	src/workspace/saved.c src/workspace/saved.h \
	src/workspace/shape.c \
	src/workspace/state.h \
	src/workspace/syntax.c src/workspace/syntax.h \
	src/workspace/typed.c \
	src/workspace/variables.c \
	src/workspace/verify.c \
	src/workspace/workspace.c src/workspace/workspace.h
