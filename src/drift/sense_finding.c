#include "drift/sense_finding.h"

finding *sense_finding_add(findings *list, const sense_growth *growth)
{
    finding *f = findings_add(list, growth->word);
    f->cause = growth->capitals > 0.5F ? CAUSE_NEW_NAME
               : growth->is_new        ? CAUSE_NEW_SENSE
                                       : CAUSE_SENSE_SHIFT;
    f->score = 1 - growth->similarity;
    f->since_day = growth->since_day;
    return f;
}
