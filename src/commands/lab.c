/* lab.c - lab. */
#include "commands/lab.h"
#include "commands/command.h"

Status lab_main(G_GNUC_UNUSED Session *session, G_GNUC_UNUSED char **words) {
    return STATUS_BAD_INPUT;
}

Status grade_main(G_GNUC_UNUSED Session *session, G_GNUC_UNUSED char **words) {
    return STATUS_BAD_INPUT;
}

const Command lab_commands[] = {
    {0},
};
