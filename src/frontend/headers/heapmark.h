/* The functions through which a program speaks to a verifier, as SV-COMP defines them.
   heapmark finds this file by itself: write #include <heapmark.h>. */
#ifndef HEAPMARK_H
#define HEAPMARK_H

/* Any value of the type. */
_Bool __VERIFIER_nondet_bool(void);
char __VERIFIER_nondet_char(void);
unsigned char __VERIFIER_nondet_uchar(void);
short __VERIFIER_nondet_short(void);
unsigned short __VERIFIER_nondet_ushort(void);
int __VERIFIER_nondet_int(void);
unsigned __VERIFIER_nondet_uint(void);
unsigned __VERIFIER_nondet_unsigned(void);
long __VERIFIER_nondet_long(void);
unsigned long __VERIFIER_nondet_ulong(void);
long long __VERIFIER_nondet_longlong(void);
unsigned long long __VERIFIER_nondet_ulonglong(void);
__SIZE_TYPE__ __VERIFIER_nondet_size_t(void);
float __VERIFIER_nondet_float(void);
double __VERIFIER_nondet_double(void);

/* Overwrites a range with any bytes. */
void __VERIFIER_nondet_memory(void *start, __SIZE_TYPE__ size);

/* An execution on which the condition is false goes no further. There is no prototype, so that a
   wide condition is not cut to an int, and a program may still declare one that takes an int. */
void __VERIFIER_assume();

/* A failed assertion, and the call that unreach-call usually forbids. */
void reach_error(void);

/* No other thread runs between these two. */
void __VERIFIER_atomic_begin(void);
void __VERIFIER_atomic_end(void);

#endif
