#include "cli/blas.h"
#include "cli/help/help.h"
#include "cli/options/args.h"
#include "cli/output/terminal.h"
#include "cli/upgrading.h"
#include "keep/store/folder.h"

#include <malloc.h>
#include <sys/stat.h>

#define VERB(name) extern const verb verb_##name;
#include "verbs.inc"
#undef VERB

const verb *const verbs[] = {
#define VERB(name) &verb_##name,
#include "verbs.inc"
#undef VERB
    NULL};

static status run_verb(const verb *v, const args *a, error *err)
{
    for (size_t i = 0; i < OPTION_LISTS_MAX; i++)
        if (v->options[i] == options_dir)
            TRY(folder_check_finished(args_text(a, "dir"), err));
    TRY(upgrade_if_outdated(v, a, err));
    return v->run(a, err);
}

static status dispatch(int argc, char **argv, error *err)
{
    if (argc < 2) {
        help_overview(stderr);
        return ERR_USAGE;
    }
    bool wants_help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    if (wants_help && argc == 2) {
        help_overview(stdout);
        return OK;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("sensewire " SENSEWIRE_VERSION);
        return OK;
    }
    const char *name = argv[wants_help ? 2 : 1];
    const verb *const *v = verbs;
    while (*v && strcmp((*v)->name, name) != 0)
        v++;
    if (!*v)
        return fail(err, ERR_USAGE, "there is no verb \"%s\"; `sensewire --help` lists them", name);
    if (wants_help) {
        help_verb(stdout, *v);
        return OK;
    }
    args *a;
    status st = args_parse(*v, argc - 1, argv + 1, &a, err);
    if (st == OK && args_flag(a, "help"))
        help_verb(stdout, *v);
    else if (st == OK)
        st = run_verb(*v, a, err);
    args_free(a);
    return st;
}

int main(int argc, char **argv)
{
    blas_go_serial();
    umask(S_IRWXG | S_IRWXO); /* What the program writes is private to its owner. */
    /* Large blocks go back to the system when freed, as the budget needs. A round's scratch space stays. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    mallopt(M_ARENA_MAX, 1); /* Or each thread would keep a heap as large as its own greatest need. */

    error err = {0};
    status st = dispatch(argc, argv, &err);
    if ((fflush(stdout) != 0 || ferror(stdout)) && st == OK)
        st = fail_errno(&err, "cannot write the output");
    if (st != OK && err.message[0])
        print_notice("%s", err.message);
    return st == OK ? 0 : st == ERR_USAGE ? 2 : 1;
}
