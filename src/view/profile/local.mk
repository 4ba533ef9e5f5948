libcutor_a_SOURCES += \
	src/view/profile/access.c \
	src/view/profile/banks.c \
	src/view/profile/branches.c \
	src/view/profile/json.c \
	src/view/profile/profile.c src/view/profile/profile.h \
	src/view/profile/request.h \
	src/view/profile/sectors.c
