libcutor_a_SOURCES += \
	src/view/shared/caption.c \
	src/view/shared/cells.c \
	src/view/shared/grids.c \
	src/view/shared/json.c \
	src/view/shared/rows.c \
	src/view/shared/shared.c src/view/shared/shared.h \
	src/view/shared/view.h
