/* A test file lists its cases with SUITE(...); the shared main runs them. */
#pragma once

#include <CUnit/CUnit.h>

typedef struct {
    const char *name;
    void (*run)(void);
} test_case;

extern const test_case suite_cases[];

/* clang-format off */
#define CASE(function) {#function, function}
#define SUITE(...) const test_case suite_cases[] = {__VA_ARGS__, {NULL, NULL}}
/* clang-format on */

/* Ends the case when the condition is false, in a way that the static analyser can follow. */
#define REQUIRE(condition)                                                                      \
    ((condition) ? (void)CU_assertImplementation(CU_TRUE, __LINE__, "", __FILE__, "", CU_FALSE) \
                 : suite_abandon(#condition, __FILE__, __LINE__))
_Noreturn void suite_abandon(const char *condition, const char *file, unsigned line);

/* A new empty folder, removed with its contents when the program ends. */
const char *suite_folder(void);
