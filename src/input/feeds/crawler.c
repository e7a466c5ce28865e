#include "input/feeds/crawler.h"

#include "base/memory.h"
#include "base/scan.h"
#include "input/feeds/robots.h"
#include "input/formats/markup/html.h"

#include <time.h>

enum { SITES_MAX = 64, PAGE_BYTES_MAX = 8 << 20 };
enum { PATIENCE_S = 6 * 3600 }; /* An item that has queued for longer goes on without its article. */
enum { DELAY_S_MAX = 600 };     /* A site that asks for a longer pause is left alone instead. */
enum { ROBOTS_RETRY_S = 600, BUSY_S = 60 };

static const char forbid_all[] = "User-agent: *\nDisallow: /\n";

/* The way to one article, which redirects may take through several sites. */
typedef struct {
    crawler *owner; /* NULL until it has begun. */
    int64_t item;
    char *first_origin; /* NULL while this one is free. */
    size_t teaser_bytes, title_bytes;
    url to;
    cookie_jar cookies; /* Many sites redirect until one that they set comes back. */
    int redirects;
    bool retried;
} visit;

struct crawler {
    fetcher *http;
    feed_store *store;
    visit visits[SITES_MAX];
    error failure;
    buffer rules;
    html_article page;
};

crawler *crawler_new(fetcher *http, feed_store *store)
{
    crawler *c = NEW(crawler, 1);
    c->http = http;
    c->store = store;
    return c;
}

static void visit_clear(visit *v)
{
    free(v->first_origin);
    url_free(&v->to);
    cookie_jar_empty(&v->cookies);
    *v = (visit){0};
}

void crawler_free(crawler *c)
{
    if (!c)
        return;
    for (size_t i = 0; i < SITES_MAX; i++)
        visit_clear(&c->visits[i]);
    buffer_free(&c->rules);
    html_article_free(&c->page);
    free(c);
}

static void end(visit *v, span text, const char *problem)
{
    feed_store_set_article(v->owner->store, v->item, text, problem, &v->owner->failure);
    visit_clear(v);
}

static void miss(visit *v, const char *problem)
{
    end(v, (span){0}, problem);
}

static void approach(visit *v);
static void page_arrived(void *context, const response *answer);

static void ask_for_page(visit *v, double delay_s)
{
    fetch_request e = {.asked = {.bytes_max = PAGE_BYTES_MAX, .cookies = &v->cookies},
                       .delay_s = delay_s,
                       .done = page_arrived,
                       .context = v};
    fetcher_add(v->owner->http, v->to.whole, &e);
}

static void keep_rules(visit *v, span rules, double lifetime_s)
{
    int64_t now_s = time(NULL);
    feed_store_set_robots(v->owner->store, v->to.origin, rules, now_s,
                          now_s + (int64_t)MIN(lifetime_s, DAY_S), &v->owner->failure);
}

static void follow(visit *v, const char *location)
{
    error err;
    url_free(&v->to);
    if (++v->redirects > REDIRECTS_MAX)
        miss(v, "too many redirects");
    else if (url_parse(span_of(location), &v->to, &err) != OK)
        miss(v, err.message);
    else
        approach(v);
}

/* The site's other items wait behind this one. If it is still busy after that, it is left alone for a time.
 */
static void back_off(visit *v, double asked_s)
{
    double pause_s = asked_s > 0 ? asked_s : BUSY_S;
    if (!v->retried && pause_s <= DELAY_S_MAX) {
        v->retried = true;
        ask_for_page(v, pause_s);
        return;
    }
    keep_rules(v, span_of(forbid_all), MAX(pause_s, ROBOTS_RETRY_S));
    miss(v, "the site is too busy");
}

static void read_page(visit *v, const response *answer)
{
    html_article *page = &v->owner->page;
    span type = span_of(answer->content_type);
    error err;
    if (type.size && !span_starts(type, "text/html") && !span_starts(type, "application/xhtml"))
        miss(v, "the link is not to a web page");
    else if (html_read_article(answer->body, answer->content_type, page, &err) != OK)
        miss(v, err.message);
    else if (page->text.size <= v->teaser_bytes)
        miss(v, "the page has no more text than the feed");
    else if (page->text.size + v->title_bytes > DOCUMENT_TEXT_BYTES_MAX)
        miss(v, "the article is too long");
    else
        end(v, buffer_span(&page->text), NULL);
}

static void page_arrived(void *context, const response *answer)
{
    visit *v = context;
    if (answer->failure.code != OK) {
        miss(v, answer->failure.message);
    } else if (*answer->location) {
        follow(v, answer->location);
    } else if (answer->status == 429 || answer->status == 503) {
        back_off(v, answer->retry_after_s);
    } else if (answer->status == 200) {
        read_page(v, answer);
    } else {
        char *problem = memory_printf("HTTP status %ld", answer->status);
        miss(v, problem);
        free(problem);
    }
}

static void obey(visit *v, span rules)
{
    robots_answer answer = robots_ask(rules, span_of(v->to.path));
    if (!answer.allowed)
        miss(v, "robots.txt forbids it, or the site is out of reach");
    else if (answer.delay_s > DELAY_S_MAX)
        miss(v, "robots.txt asks for too long a delay");
    else
        ask_for_page(v, answer.delay_s);
}

/* RFC 9309: where there is no such file all is allowed, and while it cannot be read nothing is. */
static void robots_arrived(void *context, const response *answer)
{
    visit *v = context;
    bool answered = answer->failure.code == OK && answer->status < 500 && answer->status != 429;
    span rules = !answered ? span_of(forbid_all) : answer->status < 300 ? answer->body : span_of("");
    if (answer->failure.code != ERR_DENIED)
        keep_rules(v, rules, answered ? DAY_S : MAX(answer->retry_after_s, ROBOTS_RETRY_S));
    if (answer->failure.code != OK)
        miss(v, answer->failure.message);
    else
        obey(v, rules);
}

static void approach(visit *v)
{
    crawler *c = v->owner;
    if (feed_store_get_robots(c->store, v->to.origin, time(NULL), &c->rules, &c->failure) == OK) {
        obey(v, buffer_span(&c->rules));
        return;
    }
    char *address = memory_printf("%s/robots.txt", v->to.origin);
    fetch_request e = {.asked = {.bytes_max = ROBOTS_BYTES_MAX, .keep_start = true},
                       .follow_redirects = true,
                       .done = robots_arrived,
                       .context = v};
    fetcher_add(c->http, address, &e);
    free(address);
}

/* Only notes the item, because the store must not change while it is being read. */
static status claim(void *context, const queued_item *item, error *err)
{
    (void)err;
    crawler *c = context;
    visit *idle = NULL;
    for (visit *v = c->visits; v < c->visits + SITES_MAX; v++) {
        if (v->first_origin && span_equal(span_of(v->first_origin), item->origin))
            return OK;
        idle = v->first_origin ? idle : v;
    }
    if (!idle)
        return OK;
    *idle = (visit){.item = item->id,
                    .first_origin = memory_printf("%.*s", SPAN_ARGS(item->origin)),
                    .teaser_bytes = item->doc.text.size,
                    .title_bytes = item->doc.title.size};
    if (time(NULL) - item->fetched_s <= PATIENCE_S)
        url_parse(item->doc.url, &idle->to, NULL);
    return OK;
}

status crawler_advance(crawler *c, error *err)
{
    if (c->failure.code == OK)
        feed_store_each_wanting_article(c->store, claim, c, &c->failure);
    for (visit *v = c->visits; v < c->visits + SITES_MAX; v++) {
        if (!v->first_origin || v->owner)
            continue;
        v->owner = c;
        if (v->to.whole)
            approach(v);
        else
            miss(v, "the site's queue is too long");
    }
    *err = c->failure;
    c->failure.code = OK;
    return err->code;
}
