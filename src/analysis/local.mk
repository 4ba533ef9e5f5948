libcutor_a_SOURCES += \
	src/analysis/subject.h src/analysis/requests.h src/analysis/counts.h src/analysis/spans.h \
	src/analysis/partials.h src/analysis/shuffles.h src/analysis/shared.h src/analysis/threads.h
