libcutor_a_SOURCES += \
	src/course/lab/batch.c src/course/lab/batch.h \
	src/course/lab/case.c src/course/lab/case.h \
	src/course/lab/catalog.c src/course/lab/catalog.h \
	src/course/lab/gradebook.c src/course/lab/gradebook.h \
	src/course/lab/handout.c src/course/lab/handout.h \
	src/course/lab/judge.c src/course/lab/judge.h \
	src/course/lab/kernel.c src/course/lab/kernel.h \
	src/course/lab/lab.c src/course/lab/lab.h \
	src/course/lab/limited.c src/course/lab/limited.h \
	src/course/lab/marks.c src/course/lab/marks.h \
	src/course/lab/names.c src/course/lab/names.h \
	src/course/lab/package.c src/course/lab/package.h \
	src/course/lab/parse.c \
	src/course/lab/program.c src/course/lab/program.h \
	src/course/lab/proof.c src/course/lab/proof.h \
	src/course/lab/report.c src/course/lab/report.h \
	src/course/lab/submission.c src/course/lab/submission.h \
	src/course/lab/usage.c src/course/lab/usage.h \
	src/course/lab/validate.c src/course/lab/validate.h \
	src/course/lab/worker.c src/course/lab/worker.h
