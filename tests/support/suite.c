#include "support/suite.h"

#include <CUnit/Basic.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FOLDERS_MAX = 4096 };
static char folders[FOLDERS_MAX][32];
static size_t folder_count;

void suite_abandon(const char *condition, const char *file, unsigned line)
{
    CU_assertImplementation(CU_FALSE, line, condition, file, "", CU_TRUE);
    abort();
}

const char *suite_folder(void)
{
    REQUIRE(folder_count < FOLDERS_MAX);
    char *path = folders[folder_count++];
    snprintf(path, sizeof folders[0], "/tmp/sensewire-XXXXXX");
    REQUIRE(mkdtemp(path) != NULL);
    return path;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

/* Runs every case, or those whose name contains the argument. */
int main(int argc, char **argv)
{
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    CU_pSuite suite = CU_add_suite(argv[0], NULL, NULL);
    for (const test_case *c = suite_cases; c->name; c++)
        if (argc < 2 || strstr(c->name, argv[1]))
            CU_add_test(suite, c->name, c->run);
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    /* CUnit's own return value is 0 after a failed assertion. */
    int failed = CU_get_number_of_failure_records() > 0 || CU_get_number_of_tests_run() == 0;
    CU_cleanup_registry();
    while (folder_count)
        nftw(folders[--folder_count], remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed;
}
