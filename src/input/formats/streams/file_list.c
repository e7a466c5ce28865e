#include "input/formats/streams/file_list.h"

#include "base/memory.h"
#include "input/formats/sniff.h"

#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

/* Ours, or a backup of it: see docs/storage.md. */
static bool is_data_folder(const char *path)
{
    static const char *const parts[] = {"settings", "journal/", "checkpoints/"};
    bool has_all = true;
    for (size_t i = 0; has_all && i < COUNT_OF(parts); i++) {
        char *part = memory_printf("%s/%s", path, parts[i]);
        has_all = access(part, F_OK) == 0;
        free(part);
    }
    return has_all;
}

static status walk(FTS *tree, file_fn *take, void *context, error *err)
{
    for (FTSENT *entry; (entry = fts_read(tree));) {
        const struct stat *about = entry->fts_statp;
        int kind = entry->fts_info;
        if ((kind == FTS_D && is_data_folder(entry->fts_path)) ||
            (entry->fts_level > 0 && is_clutter(span_of(entry->fts_name))))
            fts_set(tree, entry, FTS_SKIP);
        else if (kind == FTS_F)
            TRY(take(context, &(listed_file){entry->fts_path, (uint64_t)about->st_size, true, 0}, err));
        else if (kind == FTS_DNR || kind == FTS_NS || kind == FTS_ERR || kind == FTS_SLNONE)
            TRY(take(context, &(listed_file){entry->fts_path, 0, true, entry->fts_errno}, err));
    }
    return OK;
}

status file_list_each(const char *path, file_fn *take, void *context, error *err)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return fail_errno(err, "%s", path);
    if (!S_ISDIR(about.st_mode))
        return take(context, &(listed_file){.path = path, .size = (uint64_t)about.st_size}, err);
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!tree)
        return fail_errno(err, "%s", path);
    status st = walk(tree, take, context, err);
    fts_close(tree);
    return st;
}
