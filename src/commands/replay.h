/* replay.h - the last launch as the subject of an analysis. */
#pragma once
#include "analysis/subject.h"
#include "commands/command.h"

/* Borrows the launch. */
Subject launch_subject(Launch *launch);
