/* Readers, reports, lanes and commands announce themselves from their own file, before main() runs. */
#pragma once

#define TS_REGISTER(register_function, spec)                          \
    __attribute__((constructor)) static void ts_register_##spec(void) \
    {                                                                 \
        register_function(&(spec));                                   \
    }
