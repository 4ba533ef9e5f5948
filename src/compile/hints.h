/* hints.h - keeps the types of __shared__ arrays in NVRTC's debug information. */
#pragma once

/* The source, with a hint after each such declaration in a function. Lines do not move. */
char *hints_add(const char *text);
