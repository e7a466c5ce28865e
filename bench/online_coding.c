/* Sensewire's online dictionary and coder on their own, behind the interface of coding_job.h. */
#include "base/hash.h"
#include "coding_job.h"
#include "learn/atoms/dictionary.h"

#include <string.h>

static const float MEMORY = 0.4f; /* As in a sweep of src/learn/model/discourse.c. */

static void fetch(const void *context, uint32_t number, float *out)
{
    const coding_job *job = context;
    memcpy(out, job->vectors + number * job->dimensions, job->dimensions * sizeof *out);
}

static void learn_and_code(const coding_job *job)
{
    size_t count = job->vector_count;
    dictionary d = dictionary_new((uint32_t)job->dimensions);
    for (uint32_t atom = 0; atom < job->atom_count; atom++)
        dictionary_plant(&d, atom, job->atoms + atom * job->dimensions);
    samples s = {fetch, job, NEW(uint16_t, CODE_SIZE * count), NEW(float, CODE_SIZE *count)};
    uint32_t *list = NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        list[i] = i;
    for (unsigned pass = 0; pass < job->passes; pass++) {
        rng_shuffle(&(rng){pass}, list, count);
        dictionary_learn(&d, s, list, count, MEMORY, job->threads);
    }
    dictionary_code(&d, s, list, count, job->threads);

    memcpy(job->atoms, d.atoms, job->atom_count * job->dimensions * sizeof *d.atoms);
    for (size_t i = 0; i < count * CODE_SIZE; i++) {
        if (s.code_atoms[i] != ATOM_NONE) {
            job->codes[i / CODE_SIZE].atoms[i % CODE_SIZE] = s.code_atoms[i];
            job->codes[i / CODE_SIZE].weights[i % CODE_SIZE] = s.code_weights[i];
        }
    }
    free(list);
    free(s.code_atoms);
    free(s.code_weights);
    dictionary_free(&d);
}

int main(int argc, char **argv)
{
    return coding_main(argc, argv, learn_and_code);
}
