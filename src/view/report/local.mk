libcutor_a_SOURCES += \
	src/view/report/accesses.c src/view/report/page.c src/view/report/parts.h \
	src/view/report/report.h src/view/report/texts.c src/view/report/values.c

nobase_dist_cutor_DATA += report/page.html report/page.css report/access.js report/blocks.js \
	report/dom.js report/main.js report/shared.js report/shuffles.js report/source.js \
	report/stepper.js

TESTS += tests/report/report.sh

pictures: all
	CUTOR='$(abs_builddir)/cutor' SRCDIR='$(abs_srcdir)' bash $(srcdir)/docs/pictures.sh
.PHONY: pictures
