/* An ssh and a pkexec that lead to the scripted recorder, so that nothing is really recorded. */
#pragma once

/* Puts them on the path. Call it first in main(), since it sets variables. */
void stand_ins_install(void);

/* For the next run: a script of scripted-recorder.c, "exit-STATUS" or, for pkexec, "asking". */
void stand_ins_play(const char *script);

/* What the last run has noted: "arguments" or "request". Freed when the test ends. */
const char *stand_ins_read(const char *note);
