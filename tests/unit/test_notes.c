#include "base/memory.h"
#include "keep/store/notes.h"
#include "support/suite.h"

static void notes_are_kept_replaced_and_removed_by_kind(void)
{
    const char *dir = suite_folder();
    span key = span_of("o'clock#3");
    note_list list;
    CU_ASSERT(notes_read(dir, NOTE_NAME, &list, NULL) == OK && list.count == 0);
    CU_ASSERT(notes_set(dir, NOTE_NAME, key, span_of("first"), NULL) == OK);
    CU_ASSERT(notes_set(dir, NOTE_NAME, key, span_of("second"), NULL) == OK);
    CU_ASSERT(notes_set(dir, NOTE_WATCH, key, (span){0}, NULL) == OK);
    CU_ASSERT(notes_remove(dir, NOTE_WATCH, key, NULL) == OK);
    CU_ASSERT(notes_remove(dir, NOTE_WATCH, key, NULL) == ERR_NOT_FOUND);
    REQUIRE(notes_read(dir, NOTE_NAME, &list, NULL) == OK && list.count == 1);
    CU_ASSERT(span_equal(span_of(note_list_find(&list, key)), span_of("second")));
    CU_ASSERT_PTR_NULL(note_list_find(&list, span_of("o'clock")));
    note_list_free(&list);
}

static void an_oversize_note_is_refused(void)
{
    static const char huge[NOTE_BYTES_MAX + 1];
    CU_ASSERT(notes_set(suite_folder(), NOTE_NAME, span_of("a"), (span){huge, sizeof huge}, NULL) ==
              ERR_TOO_LARGE);
}

SUITE(CASE(notes_are_kept_replaced_and_removed_by_kind), CASE(an_oversize_note_is_refused));
