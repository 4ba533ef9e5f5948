libcutor_a_SOURCES += \
	src/commands/command.h src/commands/options.h src/commands/session.h
