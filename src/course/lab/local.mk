libcutor_a_SOURCES += \
	src/course/lab/batch.c src/course/lab/batch.h \
	src/course/lab/case.c src/course/lab/case.h \
	src/course/lab/catalog.c src/course/lab/catalog.h \
	src/course/lab/limited.c src/course/lab/limited.h \
	src/course/lab/files.c src/course/lab/files.h \
	src/course/lab/handout.c src/course/lab/handout.h \
	src/course/lab/kernel.c src/course/lab/kernel.h \
	src/course/lab/lab.c src/course/lab/lab.h \
	src/course/lab/marks.c src/course/lab/marks.h \
	src/course/lab/package.c src/course/lab/package.h \
	src/course/lab/program.c src/course/lab/program.h \
	src/course/lab/proof.c src/course/lab/proof.h \
	src/course/lab/report.c src/course/lab/report.h \
	src/course/lab/submission.c src/course/lab/submission.h \
	src/course/lab/usage.c src/course/lab/usage.h \
	src/course/lab/worker.c src/course/lab/worker.h \
	src/commands/grade.c src/commands/lab.c src/commands/lab.h src/commands/lab_inspect.c \
	src/commands/lab_instructor.c src/commands/lab_student.c
