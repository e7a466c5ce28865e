#include "senses/shift_screen.h"
#include "base/memory.h"
struct shift_screen {
    int x;
};
shift_screen *shift_screen_new(size_t m)
{
    (void)m;
    return NEW(shift_screen, 1);
}
void shift_screen_free(shift_screen *s)
{
    free(s);
}
void shift_screen_round(shift_screen *s, const round_view *r, const background *t, ranking *p)
{
    (void)s;
    (void)r;
    (void)t;
    (void)p;
}
void shift_screen_save(const shift_screen *s, sink *o)
{
    (void)s;
    (void)o;
}
void shift_screen_load(shift_screen *s, uint32_t t, source *i)
{
    (void)s;
    (void)t;
    (void)i;
}
