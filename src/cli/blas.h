/* Keeps OpenBLAS to the thread that calls it. The pool runs products side by side, which also keeps them
 * repeatable. */
#pragma once

/* Call it first thing in `main`: until then the process may use only one CPU. */
void blas_go_serial(void);
