/* rows.h - the rows of a launch's report that have files of their own. Private to this folder. */
#pragma once
#include "commands/command.h"
#include "workspace/launch.h"

void report_arguments(Call *call, const Launch *launch);
void report_verdict(Call *call, Launch *launch);
