/* Every product is rounded before it is added. A fused multiply-add would skip that, and boosting
 * turns a changed last bit into another model. Compilers fuse by default on Arm, and a package may
 * not set their flags, so each file meets these pragmas before any arithmetic. tools/check-c makes
 * sure of it. */
#ifndef ROCRANK_BASE_ROUNDING_H
#define ROCRANK_BASE_ROUNDING_H

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("fp-contract=off")
#else
#pragma STDC FP_CONTRACT OFF
#endif

#endif
