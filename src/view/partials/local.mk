libcutor_a_SOURCES += \
	src/view/partials/chart.c src/view/partials/chart.h \
	src/view/partials/coverage.c src/view/partials/coverage.h \
	src/view/partials/json.c \
	src/view/partials/partials.c src/view/partials/partials.h
