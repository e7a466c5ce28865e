/* Any bytes as a checkpoint whose checksum was right. The seeds are checkpoints of a small data folder, made
 * with
 * `--memory 128M`; -max_len must allow for their size. */
#include "base/budget.h"
#include "engine/learner/state.h"
#include "fuzz/scratch.h"
#include "keep/store/sealed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < SEALED_HEAD_BYTES + SEALED_TAIL_BYTES)
        return 0;
    const engine_config config = {.dir = scratch_folder(),
                                  .settings = {.half_life_days = 730,
                                               .period = PERIOD_WEEK,
                                               .seed = 1,
                                               .memory_bytes = BUDGET_BYTES_MIN},
                                  .skips_damage = true};
    source body = source_of(
        (span){(const char *)data + SEALED_HEAD_BYTES, size - SEALED_HEAD_BYTES - SEALED_TAIL_BYTES});
    state s = {0};
    archive *a;
    if (archive_open(config.dir, &(archive_config){.memory_bytes = MIB}, &a, NULL) == OK &&
        state_open(&s, &config, a, NULL, &body, NULL) == OK)
        state_digest(&s);
    state_close(&s);
    archive_close(a);
    return 0;
}
