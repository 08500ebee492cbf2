/* `timeslice-record --stream`: takes a request from standard input and answers on standard output. Whoever
 * sends the request may have no rights of their own. */
#pragma once

/* Returns the exit status. With no request it only tells, by that status, whether it could record. */
int ts_serve_stream(void);
