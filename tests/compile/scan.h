/* scan.h - the tests of the token scan. */
#pragma once

void add_scan_tests(void);
