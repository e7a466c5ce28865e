#include "input/feeds/robots.h"

#include "base/memory.h"
#include "base/scan.h"

#include <ctype.h>

enum { ESCAPED = 0x100 };
enum { STEPS_MAX = 20 * 1000 * 1000 }; /* Rules that take longer to match are taken to forbid the path. */

/* What the groups for one kind of robot say. */
typedef struct {
    bool exists, forbidden;
    bool hears_rules, hears_delay; /* The current User-agent lines name it. */
    size_t longest_rule;
    double delay_s;
} rule_group;

static int hex_value(char c)
{
    return ascii_is_digit(c) ? c - '0' : ascii_lower(c) - 'a' + 10;
}

/* Takes one byte, so that %7E equals ~ but %2F differs from /. */
static int next_byte(span text, size_t *at)
{
    unsigned char c = (unsigned char)text.data[(*at)++];
    if (c != '%' || *at + 2 > text.size || !isxdigit((unsigned char)text.data[*at]) ||
        !isxdigit((unsigned char)text.data[*at + 1]))
        return c;
    int value = hex_value(text.data[*at]) * 16 + hex_value(text.data[*at + 1]);
    *at += 2;
    return value && strchr("/?#&=", value) ? value | ESCAPED : value;
}

/* A pattern matches the start of a path. In it, * is any text and a last $ is the end. */
static bool matches(span pattern, span path, long *steps_left)
{
    bool to_end = pattern.data[pattern.size - 1] == '$', starred = false;
    pattern.size -= to_end;
    size_t p = 0, at = 0, retry_p = 0, retry_at = 0;
    while ((*steps_left)-- > 0) {
        if (p == pattern.size && (!to_end || at == path.size))
            return true;
        if (p < pattern.size && pattern.data[p] == '*') {
            starred = true;
            retry_p = ++p;
            retry_at = at;
        } else if (p == pattern.size || at == path.size || next_byte(pattern, &p) != next_byte(path, &at)) {
            if (!starred || retry_at == path.size)
                return false;
            next_byte(path, &retry_at);
            p = retry_p;
            at = retry_at;
        }
    }
    return false;
}

static double read_delay_s(span value)
{
    char digits[16] = "";
    memcpy(digits, value.data, MIN(value.size, sizeof digits - 1));
    return ascii_is_digit(digits[0]) ? strtod(digits, NULL) : 0;
}

/* The longest rule that matches decides, and Allow wins a tie. */
static void apply(rule_group *a, span name, span value, span path, long *steps_left)
{
    bool allows = span_is(name, "allow");
    if (a->hears_rules && value.size && value.size + allows > a->longest_rule &&
        matches(value, path, steps_left)) {
        a->longest_rule = value.size;
        a->forbidden = !allows;
    }
}

typedef enum { AFTER_RULE, AFTER_DELAY, AFTER_AGENT } position;

/* Only a rule ends a run of User-agent lines (RFC 9309, 2.2.4). A Crawl-delay is still meant for the agents
 * right above it. */
static void address_to(rule_group *a, bool named, position at)
{
    a->hears_rules = named || (a->hears_rules && at != AFTER_RULE);
    a->hears_delay = named || (a->hears_delay && at == AFTER_AGENT);
    a->exists |= named;
}

robots_answer robots_ask(span rules, span path)
{
    rule_group us = {0}, anyone = {0};
    position at = AFTER_RULE;
    long steps_left = STEPS_MAX;
    rules = span_before(span_after(rules, span_starts(rules, "\xef\xbb\xbf") ? 3 : 0), ROBOTS_BYTES_MAX);
    for (span chunk = {0}; rules.size || chunk.size;) {
        if (chunk.size == 0)
            chunk = span_split(&rules, '\n');
        span line = span_split(&chunk, '\r');
        span value = span_split(&line, '#'), name = span_trim(span_split(&value, ':'));
        value = span_trim(value);
        if (span_is(name, "user-agent")) {
            span agent = span_split(&value, '/');
            address_to(&us, span_is(agent, ROBOT_NAME), at);
            address_to(&anyone, span_is(agent, "*"), at);
            at = AFTER_AGENT;
        } else if (span_is(name, "crawl-delay")) {
            us.delay_s = us.hears_delay ? read_delay_s(value) : us.delay_s;
            anyone.delay_s = anyone.hears_delay ? read_delay_s(value) : anyone.delay_s;
            at = at == AFTER_AGENT ? AFTER_DELAY : at;
        } else if (span_among(name, "allow disallow") >= 0) {
            apply(&us, name, value, path, &steps_left);
            apply(&anyone, name, value, path, &steps_left);
            at = AFTER_RULE;
        }
    }
    const rule_group *chosen = us.exists ? &us : &anyone;
    return (robots_answer){!chosen->forbidden && steps_left > 0, chosen->delay_s};
}
