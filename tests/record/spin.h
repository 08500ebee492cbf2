#pragma once

/* A guest that counts instructions runs one CPU at a time, until that CPU executes a pause. */
static inline void spin_a_little(void)
{
    for (volatile int turn = 0; turn < 300; turn++)
        continue;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}
