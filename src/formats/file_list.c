#include "formats/file_list.h"

#include "formats/sniff.h"

#include <fts.h>
#include <sys/stat.h>

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static status walk(FTS *tree, const struct stat *skipped, file_fn *take, void *context, error *err)
{
    for (FTSENT *entry; (entry = fts_read(tree));) {
        const struct stat *about = entry->fts_statp;
        int kind = entry->fts_info;
        bool is_skipped =
            kind == FTS_D && about->st_dev == skipped->st_dev && about->st_ino == skipped->st_ino;
        if (entry->fts_level > 0 && (is_skipped || is_clutter(span_of(entry->fts_name))))
            fts_set(tree, entry, FTS_SKIP);
        else if (kind == FTS_F)
            TRY(take(context, &(listed_file){entry->fts_path, (uint64_t)about->st_size, true, 0}, err));
        else if (kind == FTS_DNR || kind == FTS_NS || kind == FTS_ERR || kind == FTS_SLNONE)
            TRY(take(context, &(listed_file){entry->fts_path, 0, true, entry->fts_errno}, err));
    }
    return OK;
}

status file_list_each(const char *path, const char *skipped, file_fn *take, void *context, error *err)
{
    struct stat about, skipped_about = {0};
    if (stat(path, &about) != 0)
        return fail_errno(err, "%s", path);
    if (!S_ISDIR(about.st_mode))
        return take(context, &(listed_file){.path = path, .size = (uint64_t)about.st_size}, err);
    if (skipped)
        stat(skipped, &skipped_about);
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!tree)
        return fail_errno(err, "%s", path);
    status st = walk(tree, &skipped_about, take, context, err);
    fts_close(tree);
    return st;
}
