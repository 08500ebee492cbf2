/* Lines of an EVL trace on CPU 0. `us` is six digits within its first second, and a thread is "name", "tid". */
#pragma once

#define EVL_LINE(name, tid, us, text) " " name "-" tid " [000] *.~2. 1." #us ": " text "\n"
#define EVL_IDLE(us, text) EVL_LINE("<idle>", "0", us, text)
#define EVL_SWITCH(us, prev, prev_tid, state, next, next_tid)                                      \
    EVL_LINE(prev, prev_tid, us,                                                                   \
             "evl_switch_context: { " prev "[" prev_tid "] prio=50, state=" #state " } => { " next \
             "[" next_tid "] prio=50 }")
#define EVL_ENTER(us, name, tid) \
    EVL_IDLE(us, "evl_switch_context: { ROOT/0[0] prio=-1, state=0x1010 } => { " name "[" tid "] prio=50 }")
#define EVL_LEAVE(us, name, tid, state) EVL_SWITCH(us, name, tid, state, "ROOT/0", "0")
#define EVL_WAKEUP(name, tid, mask) "evl_wakeup_thread: name=" name " pid=" tid " mask=" #mask " info=0x0"
