libcutor_a_SOURCES += \
	src/commands/counts/facts.c \
	src/commands/counts/query.c src/commands/counts/query.h
