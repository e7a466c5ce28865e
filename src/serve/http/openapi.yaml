openapi: 3.1.0
info:
  title: Sensewire
  version: "1"
  description: |
    The senses of words in a stream of news, and alerts when they change. Times are RFC 3339, in UTC. An unknown
    parameter is an error, and answers may gain fields. A query that is listed under GET also takes its parameters as
    a JSON object by POST. docs/queries.md and docs/drift.md explain the fields.
servers: [{url: .}]
security: [{bearer: []}, {basic: []}, {link: []}]

paths:
  /api/v1/:
    get:
      operationId: index
      summary: The program's version, and every path
      responses:
        "200":
          description: The index.
          content:
            application/json:
              schema:
                type: object
                required: [version, paths]
                properties: {version: {type: string}, paths: {$ref: "#/components/schemas/Texts"}}
        default: &failure {$ref: "#/components/responses/Failure"}

  /api/v1/senses:
    get:
      operationId: senses
      summary: A word's senses, with their shares, words and sentences
      parameters:
        - &word {$ref: "#/components/parameters/word"}
        - {name: at, in: query, description: Use the stories of this date. Not with since or until., schema: &date {$ref: "#/components/schemas/Date"}, example: 2020-05, x-with: [examples]}
        - &since {name: since, in: query, schema: *date, example: 2020-02}
        - &until {name: until, in: query, schema: *date, example: 2020-12}
        - &sources {$ref: "#/components/parameters/sources"}
        - &groups {$ref: "#/components/parameters/groups"}
        - &originals {$ref: "#/components/parameters/originals"}
        - {name: vectors, in: query, description: Add each sense's `vector`., schema: {type: boolean}, example: true}
        - &examples {name: examples, in: query, description: Sentences for each sense., schema: {type: integer, minimum: 0, maximum: 50}, example: 1}
      responses:
        "200":
          description: The senses, commonest first.
          content:
            application/json:
              schema:
                allOf: [&summary {$ref: "#/components/schemas/Summary"}]
                required: [word, senses]
                properties:
                  word: {type: string}
                  senses:
                    type: array
                    items: {allOf: [&sense {$ref: "#/components/schemas/Sense"}, &sampled {$ref: "#/components/schemas/Sampled"}]}
                  absent: {type: array, items: *sense}
                  unassigned: *sampled
                  lasting: {type: boolean}
                  asked: &text {type: [string, "null"]}
        default: *failure

  /api/v1/history:
    get:
      operationId: history
      summary: Each sense's share by period
      parameters: &history
        - *word
        - *since
        - *until
        - {name: period, in: query, schema: {type: string, enum: [day, week, month, quarter, year, all]}, example: month}
        - {name: rows, in: query, description: Lengthen the period until there are at most so many., schema: {type: integer, minimum: 1}, example: 12}
        - {name: by_source, in: query, schema: {type: boolean}, example: true}
        - *sources
        - *groups
        - *originals
      responses:
        "200":
          description: A point for each sense in each period.
          content:
            application/json:
              schema:
                allOf: [*summary]
                required: [word, period, senses, points]
                properties:
                  word: {type: string}
                  period: {type: string}
                  senses:
                    type: array
                    items: {allOf: [*sense], properties: {first: &sentences {$ref: "#/components/schemas/Sentences"}}}
                  points: {type: array, items: {$ref: "#/components/schemas/Point"}}
        default: *failure

  /api/v1/history.csv:
    get:
      operationId: historyCsv
      summary: The points of a history, for a spreadsheet
      parameters: *history
      responses:
        "200": &table {description: A header and the rows., content: {text/csv: {schema: {type: string}}}}
        default: *failure

  /api/v1/compare:
    get:
      operationId: compare
      summary: A word or phrase at two dates, or in two groups of sources
      description: Give `before` and `after`, or else `groups`. The first group is then `before` in the answer.
      parameters: &compare
        - *word
        - {name: before, in: query, schema: *date, example: 2020-02, x-with: [after]}
        - {name: after, in: query, schema: *date, example: 2020-07, x-with: [before]}
        - {name: groups, in: query, schema: {type: array, items: {type: string}, minItems: 2, maxItems: 2}, example: [dailies, weeklies]}
        - {name: since, in: query, description: With `groups`., schema: *date, example: 2020-02, x-with: [groups]}
        - {name: until, in: query, description: With `groups`., schema: *date, example: 2020-12, x-with: [groups]}
        - {name: source, in: query, description: With dates., schema: &names {type: array, items: {type: string}}, example: [Herald], x-with: [before, after]}
        - {name: group, in: query, description: With dates., schema: *names, example: [dailies], x-with: [before, after]}
        - {name: originals, in: query, description: Leave out repeats., schema: {type: boolean}, example: true, x-with: [groups]}
        - {name: examples, in: query, description: Sentences for each sense and side., schema: {type: integer, minimum: 0, maximum: 50}, example: 1, x-with: [groups]}
      responses:
        "200":
          description: The senses, the greatest rise first.
          content:
            application/json:
              schema:
                type: object
                required: [word, before, after, rate, senses]
                properties:
                  word: {type: string}
                  rate:
                    type: object
                    required: [ratio, low, high, p, clear]
                    properties: {ratio: &number {type: [number, "null"]}, low: *number, high: *number, p: *number, clear: {type: boolean}}
                  before: &side
                    allOf: [*summary, {$ref: "#/components/schemas/Rate"}]
                    required: [group, low, high, words, collocates, examples]
                    properties:
                      words: &texts {$ref: "#/components/schemas/Texts"}
                      collocates: {type: array, items: {type: object, required: [word, count, other_count, p]}}
                      examples: *sentences
                  after: *side
                  senses:
                    type: array
                    items:
                      allOf: [*sense]
                      required: [change, clear, before, after]
                      properties: {change: *number, clear: {type: boolean}, before: *sampled, after: *sampled}
        default: *failure

  /api/v1/compare.csv:
    get:
      operationId: compareCsv
      summary: A comparison, for a spreadsheet
      parameters: *compare
      responses:
        "200": *table
        default: *failure

  /api/v1/tag:
    post:
      operationId: tag
      summary: The sense that a word has in a text, or without a word, that each ambiguous one has
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [text], properties: {word: {type: string}, text: {type: string}, start: {type: integer, minimum: 0}}}
            example: {word: bank, text: We went fishing from the muddy bank of the stream.}
      responses:
        "200":
          description: The sense is null where none fits.
          content:
            application/json:
              schema:
                type: object
                oneOf: [{required: [word, sense, found]}, {required: [uses, tokens]}]
                properties:
                  word: {type: string}
                  sense: *text
                  label: *text
                  name: *text
                  confidence: *number
                  chances: {type: [object, "null"], additionalProperties: {type: number}}
                  found: {type: boolean}
                  start: {type: [integer, "null"]}
                  end: {type: [integer, "null"]}
                  uses: {type: array, items: {type: object, required: [word, start, end, sense, confidence]}}
                  tokens: {type: array, description: Where each starts and ends., items: {type: array, items: {type: integer}}}
                  note: *text
        default: *failure

  /api/v1/similar:
    get:
      operationId: similar
      summary: The nearest words
      parameters:
        - *word
        - &limit {name: limit, in: query, schema: {type: integer, minimum: 1}, example: 5}
      responses:
        "200":
          description: Nearest first.
          content:
            application/json:
              schema:
                type: object
                required: [word, similar]
                properties:
                  word: {type: string}
                  similar:
                    type: array
                    items: {type: object, required: [word, similarity], properties: {word: {type: string}, similarity: {type: number}}}
        default: *failure

  /api/v1/complete:
    get:
      operationId: complete
      summary: The words that start with a prefix
      parameters: [{name: prefix, in: query, schema: {type: string}, example: ba}, *limit]
      responses:
        "200":
          description: An exact match, then the most frequent.
          content: {application/json: {schema: {type: object, required: [words], properties: {words: *texts}}}}
        default: *failure

  /api/v1/atoms:
    get:
      operationId: atoms
      summary: All atoms, or those of a word, an id or a meta-atom
      parameters:
        - &about {name: word, in: query, schema: {type: string}, example: comet}
        - {name: id, in: query, schema: {type: integer, minimum: 1}, example: 812}
        - {name: meta, in: query, schema: {type: integer, minimum: 1}, example: 1}
        - &offset {name: offset, in: query, schema: {type: integer, minimum: 0}, example: 1}
        - *limit
      responses:
        "200":
          description: The atoms.
          content:
            application/json:
              schema:
                type: object
                required: [total, atoms]
                properties: {total: {type: integer}, atoms: {type: array, items: {$ref: "#/components/schemas/Atom"}}}
        default: *failure

  /api/v1/meta_atoms:
    get:
      operationId: metaAtoms
      summary: The groups of atoms, which are numbered for one snapshot only
      responses:
        "200":
          description: The groups.
          content:
            application/json:
              schema:
                type: object
                required: [meta_atoms]
                properties:
                  meta_atoms:
                    type: array
                    items:
                      type: object
                      required: [meta, words, junk, atoms]
                      properties:
                        meta: {type: integer}
                        words: *texts
                        probabilities: &numbers {type: array, items: {type: number}}
                        junk: {type: boolean}
                        atoms: &integers {type: array, items: {type: integer}}
        default: *failure

  /api/v1/search:
    get:
      operationId: search
      summary: The uses of a word or phrase, a page at a time
      parameters: &search
        - &query {name: query, in: query, required: true, description: Up to 8 words. A final * matches any ending., schema: {type: string}, example: bank}
        - *since
        - *until
        - *sources
        - *groups
        - *originals
        - &in_sense {name: sense, in: query, description: "Only the uses in this sense, or in `none`.", schema: {type: string}, example: "bank#812"}
        - {name: collocate, in: query, description: Only the uses with this word in their window., schema: {type: string}, example: loan}
        - &left {name: left, in: query, description: The window's words before the match., schema: &reach {type: integer, minimum: 0, maximum: 10, default: 4}, example: 1}
        - &right {name: right, in: query, description: Its words after the match., schema: *reach, example: 1}
        - {name: undated, in: query, description: Only stories with no date., schema: {type: boolean}, example: true}
        - {name: untagged, in: query, description: "Leave each `sense` null, which is quicker.", schema: {type: boolean}, example: true}
        - {name: sort, in: query, schema: {type: string, enum: [date, newest, left, right, random], default: date}, example: left}
        - {name: seed, in: query, description: Chooses the random order., schema: {type: integer, minimum: 0}, example: 7}
        - *offset
        - *limit
      responses:
        "200":
          description: 50 uses by default, and up to 1,000.
          content:
            application/json:
              schema:
                allOf: [&page {$ref: "#/components/schemas/Page"}]
                required: [query, total, stories, uses]
                properties:
                  query: {type: string}
                  total: &whole {type: integer}
                  stories: *whole
                  uses: {allOf: [*sentences], items: {required: [story, sense], properties: {sense: *text, label: *text}}}
        default: *failure

  /api/v1/search.csv:
    get:
      operationId: searchCsv
      summary: A page of uses, for a spreadsheet
      parameters: *search
      responses:
        "200": *table
        default: *failure

  /api/v1/story:
    get:
      operationId: story
      summary: A whole story
      parameters:
        - {name: id, in: query, required: true, description: A citation's `story`., schema: {type: string}, example: 5f0c2a9be1d47783}
        - {name: query, in: query, description: A word or phrase to find in it., schema: {type: string}, example: bank}
        - {name: offset, in: query, description: "Where the text starts, in code points.", schema: {type: integer, minimum: 0}, example: 10}
      responses:
        "200":
          description: All of it is the article's own text. `next` is null unless the text is too long for one answer.
          content:
            application/json:
              schema:
                type: object
                required: [story, id, time, source, url, title, text, next, matches]
                properties:
                  story: {type: string}
                  id: *text
                  time: *text
                  source: *text
                  url: *text
                  title: *text
                  text: *text
                  next: {type: [integer, "null"]}
                  matches:
                    type: array
                    items: {type: object, required: [in, start, end], properties: {in: {enum: [title, text]}, start: *whole, end: *whole}}
        default: *failure

  /api/v1/frequency:
    get:
      operationId: frequency
      summary: Exact counts and rates, by period and by source or group
      parameters: &frequency
        - {name: query, in: query, required: true, schema: {type: array, items: {type: string}, maxItems: 16}, example: [bank, crane]}
        - *since
        - *until
        - *sources
        - *groups
        - *originals
        - {name: period, in: query, schema: {type: string, enum: [day, week, month, quarter, year, all]}, example: week}
        - {name: rows, in: query, description: Take the shortest period that gives at most so many., schema: {type: integer, minimum: 1}, example: 12}
        - {name: by_source, in: query, schema: {type: boolean}, example: true}
        - {name: by_group, in: query, schema: {type: boolean}, example: true}
        - *offset
        - *limit
      responses:
        "200":
          description: For each query, a row for each period, source or group that has text.
          content:
            application/json:
              schema:
                allOf: [*page]
                required: [period, rows, totals]
                properties:
                  period: {type: string}
                  rows:
                    type: array
                    items:
                      allOf: [&rate {$ref: "#/components/schemas/Rate"}]
                      required: [query, time, since, until, undated]
                      properties: {query: {type: string}, time: *text, since: *text, until: *text, undated: {type: boolean}, source: *text, group: {type: string}}
                  totals:
                    type: array
                    items: {allOf: [*rate], required: [query, sources, first], properties: {query: {type: string}, sources: *whole, first: *text}}
        default: *failure

  /api/v1/frequency.csv:
    get:
      operationId: frequencyCsv
      summary: A page of counts, for a spreadsheet
      parameters: *frequency
      responses:
        "200": *table
        default: *failure

  /api/v1/collocates:
    get:
      operationId: collocates
      summary: The words that typically stand beside a word, a phrase or a sense
      parameters: &collocates
        - *query
        - *since
        - *until
        - *sources
        - *groups
        - *originals
        - *in_sense
        - *left
        - *right
        - {name: min_count, in: query, schema: {type: integer, minimum: 1, default: 2}, example: 5}
        - {name: sort, in: query, schema: {type: string, enum: [log_dice, count], default: log_dice}, example: count}
        - *limit
      responses:
        "200":
          description: 30 words by default, and up to 1,000.
          content:
            application/json:
              schema:
                type: object
                required: [query, uses, collocates]
                properties:
                  query: {type: string}
                  uses: *whole
                  collocates:
                    type: array
                    items:
                      type: object
                      required: [word, count, left, right, stories, frequency, log_dice]
                      properties: {word: {type: string}, count: *whole, left: *whole, right: *whole, stories: *whole, frequency: *whole, log_dice: {type: number}}
        default: *failure

  /api/v1/collocates.csv:
    get:
      operationId: collocatesCsv
      summary: Collocates, for a spreadsheet
      parameters: *collocates
      responses:
        "200": *table
        default: *failure

  /api/v1/sources:
    get:
      operationId: sources
      summary: Who the stories are from
      parameters: &outlets [*since, *until, *sources, *groups, *originals, *offset, *limit]
      responses:
        "200":
          description: The most stories first.
          content:
            application/json:
              schema:
                allOf: [*page]
                required: [sources]
                properties:
                  sources:
                    type: array
                    items:
                      type: object
                      required: [name, stories, tokens, first, last, groups]
                      properties: {name: *text, stories: *whole, tokens: *whole, first: *text, last: *text, groups: *texts}
        default: *failure

  /api/v1/sources.csv:
    get:
      operationId: sourcesCsv
      summary: The sources, for a spreadsheet
      parameters: *outlets
      responses:
        "200": *table
        default: *failure

  /api/v1/groups:
    get:
      operationId: groups
      summary: The named sets of sources
      responses:
        "200": &some_groups
          description: "`missing` has the members that have sent no story yet."
          content:
            application/json:
              schema:
                type: object
                required: [groups]
                properties:
                  groups:
                    type: array
                    items: {type: object, required: [name, sources, missing], properties: {name: {type: string}, sources: *texts, missing: *texts}}
        default: *failure

  /api/v1/group:
    post:
      operationId: group
      summary: Make, replace or remove a group, or load several from a table
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, maxLength: 200}
                sources: *texts
                remove: {type: boolean}
                table: {type: string, description: "CSV or TSV, with a source and its group on each line."}
            example: {name: dailies, sources: [Herald, Post]}
      responses:
        "200": *some_groups
        default: *failure

  /api/v1/name:
    post:
      operationId: name
      summary: Name a sense, or remove its name. If `was` is no longer its name, 409
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sense]
              properties: {sense: {type: string}, name: {type: string, maxLength: 200}, was: {type: string}, remove: {type: boolean}}
            example: {sense: "bank#n812", name: riverside}
      responses:
        "200": {description: The sense., content: {application/json: {schema: *sense}}}
        default: *failure

  /api/v1/follow:
    post:
      operationId: follow
      summary: Keep a sense as it is, as a subscription to it does
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sense]
              properties: {sense: {type: string}, remove: {type: boolean}}
            example: {sense: "bank#n812"}
      responses:
        "200": {description: The sense., content: {application/json: {schema: *sense}}}
        default: *failure

  /api/v1/merge:
    post:
      operationId: merge
      summary: Make two senses one, or bring back the one that was merged away
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sense]
              properties: {sense: {type: string}, into: {type: string}, undo: {type: boolean}}
            example: {sense: "bank#n812", into: "bank#n97"}
      responses:
        "200": {description: The sense that stands., content: {application/json: {schema: *sense}}}
        default: *failure

  /api/v1/teach:
    post:
      operationId: teach
      summary: Add or correct a sense from a few sentences, or take back its last lesson
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [word, name]
              properties: {word: {type: string}, name: {type: string, maxLength: 200}, sentences: {type: array, maxItems: 100, items: {type: string}}, undo: {type: boolean}}
            example: {word: crane, name: bird, sentences: [A crane and a heron nest in the marsh.]}
      responses:
        "200": {description: The sense., content: {application/json: {schema: *sense}}}
        default: *failure

  /api/v1/names:
    get:
      operationId: names
      summary: The names that senses have been given
      parameters:
        - {name: all, in: query, description: "Also senses that are only taught, merged or followed.", schema: {type: boolean}, example: true}
      responses:
        "200":
          description: By word.
          content:
            application/json:
              schema:
                type: object
                required: [names]
                properties:
                  names:
                    type: array
                    items: *sense
        default: *failure

  /api/v1/alerts:
    get:
      operationId: alerts
      summary: The changes that are worth a person's time
      parameters:
        - *about
        - *since
        - *until
        - &cause {name: cause, in: query, schema: {$ref: "#/components/schemas/Cause"}, example: new_sense}
        - &watched {name: watched, in: query, description: Only those about watched words., schema: {type: boolean}, example: true}
        - {name: muted, in: query, description: Include those that are muted., schema: {type: boolean}, example: true}
        - {name: order, in: query, schema: {type: string, enum: [score, newest], default: score}, example: newest}
        - *offset
        - *limit
      responses:
        "200":
          description: A page of `total` alerts. `hidden` more are muted.
          content:
            application/json:
              schema:
                type: object
                required: [total, hidden, alerts]
                properties:
                  total: {type: integer}
                  hidden: {type: integer}
                  alerts: {type: array, items: {$ref: "#/components/schemas/Alert"}}
        default: *failure

  /alerts.atom:
    get:
      operationId: alertFeed
      summary: The newest alerts as a feed, 50 by default
      parameters: [*about, *cause, *watched, *limit]
      responses:
        "200": {description: The feed., content: {application/atom+xml: {schema: {type: string}}}}
        default: *failure

  /api/v1/events:
    get:
      operationId: events
      summary: Stored events, alerts among them
      parameters: &events
        - &after {name: after, in: query, description: Only events with a higher `seq`., schema: {type: integer, minimum: 0}, example: 0}
        - &kind {name: kind, in: query, schema: {type: string}, example: alert}
        - *about
        - {name: sense, in: query, schema: {type: string}, example: "bank#812"}
        - *since
        - *until
        - {name: newest, in: query, description: Newest first., schema: {type: boolean}, example: true}
        - *offset
        - *limit
      responses:
        "200":
          description: 100 events by default, and up to 10,000.
          content:
            application/json:
              schema:
                type: object
                required: [events]
                properties: {events: {type: array, items: &event {$ref: "#/components/schemas/Event"}}}
        default: *failure

  /api/v1/events.csv:
    get:
      operationId: eventsCsv
      summary: Stored events, for a spreadsheet
      parameters: *events
      responses:
        "200": *table
        default: *failure

  /api/v1/trends:
    get:
      operationId: trends
      summary: A period's new terms and senses, best first; without dates, the stream's last 30 days
      parameters: &trends
        - *since
        - *until
        - {name: review, in: query, description: "Without dates, kept and dismissed cover all time.", schema: &review {type: string, enum: [open, kept, dismissed]}, example: open}
        - *offset
        - *limit
      responses:
        "200":
          description: 20 of the `total` by default, and up to 1,000.
          content:
            application/json:
              schema:
                allOf: [*page]
                required: [since, until, total, trends]
                properties:
                  total: *whole
                  trends: {type: array, items: {$ref: "#/components/schemas/Trend"}}
        default: *failure

  /api/v1/trends.csv:
    get:
      operationId: trendsCsv
      summary: Trends with their best sentences, for a spreadsheet
      parameters: *trends
      responses:
        "200": *table
        default: *failure

  /api/v1/review:
    post:
      operationId: review
      summary: Keep or dismiss a trend, or open it again
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [word, as], properties: {word: {type: string}, as: *review}}
            example: {word: glass ledger, as: kept}
      responses:
        "200":
          description: Its review, and what that `was`. Null is open.
          content: {application/json: {schema: {type: object, required: [word, review, was], properties: {review: *text, was: *text}}}}
        default: *failure

  /api/v1/stream:
    get:
      operationId: stream
      summary: Events as they happen
      description: |
        Each message is an Event, and its id is the event's `seq`. A message of the type `snapshot` tells of a new
        snapshot. Without `after` or Last-Event-ID, the stream starts from now. One of the type `reset` says that the
        events after its `seq` have changed, as after a restore, and follow afresh.
      parameters:
        - *after
        - *kind
        - {name: word, in: query, schema: &topics {type: array, maxItems: 64, items: {type: string}}, example: [comet, thunder]}
        - {name: sense, in: query, schema: *topics, example: ["bank#812"]}
        - {name: run, in: query, description: The run that told of `after`., schema: {type: integer, minimum: 0}, example: 0}
        - {name: Last-Event-ID, in: header, description: "SEQ or SEQ-RUN, which override `after` and `run`.", schema: {type: string}}
      responses:
        "200": {description: Server-sent events., content: {text/event-stream: {schema: {type: string}}}}
        default: *failure

  /api/v1/watch:
    post:
      operationId: watch
      summary: Add a word or phrase to the watchlist, or remove it
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [word], properties: {word: {type: string}, remove: {type: boolean}}}
            example: {word: crane}
      responses:
        "200":
          description: The word, as the engine spells it.
          content:
            application/json:
              schema: {type: object, required: [word, watched, was], properties: {word: {type: string}, watched: {type: boolean}, was: {type: boolean}}}
        default: *failure

  /api/v1/watchlist:
    get:
      operationId: watchlist
      summary: The watched words, and whether a change in each could be seen
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [words]
                properties:
                  words:
                    type: array
                    items:
                      type: object
                      required: [word, stories, stories_lately, evidence, note]
                      properties:
                        word: {type: string}
                        stories: {type: integer}
                        stories_lately: {type: integer}
                        evidence: &evidence {type: string, enum: [none, thin, enough]}
                        note: *text
        default: *failure

  /api/v1/mute:
    post:
      operationId: mute
      summary: Mute a word, a source or one alert, or unmute it
      requestBody:
        required: true
        content:
          application/json:
            schema: {allOf: [&mute {$ref: "#/components/schemas/Mute"}], properties: {remove: {type: boolean}}}
            example: {kind: word, value: percent}
      responses:
        "200":
          description: The mute.
          content: {application/json: {schema: {allOf: [*mute], required: [muted, was], properties: {muted: {type: boolean}, was: {type: boolean}}}}}
        default: *failure

  /api/v1/mutes:
    get:
      operationId: mutes
      summary: All that is muted
      responses:
        "200":
          description: The mutes.
          content: {application/json: {schema: {type: object, required: [mutes], properties: {mutes: {type: array, items: *mute}}}}}
        default: *failure

  /api/v1/forget:
    post:
      operationId: forget
      summary: Count the stories of some sources or dates and, with `yes`, remove them for good
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                since: {type: string}
                until: {type: string}
                source: {type: [string, array], items: {type: string}}
                group: {type: [string, array], items: {type: string}}
                "yes": {type: boolean}
                wait: &wait {type: integer, minimum: 0, maximum: 60, default: 10, description: Seconds to wait for the learner to start.}
            example: {until: "1990"}
      responses:
        "200":
          description: How many stories there are. Once `started`, their text is gone, and the model is being learned again.
          content:
            application/json:
              schema:
                type: object
                required: [stories, forgotten]
                properties: {stories: {type: integer}, forgotten: {type: boolean}, started: {type: boolean}}
        default: *failure

  /api/v1/rebuild:
    post:
      operationId: rebuild
      summary: Learn everything again from the archive, in order of date
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {wait: *wait}}
            example: {wait: 10}
      responses:
        "200":
          description: The request is stored. `status` has `replaying` until it is done.
          content: {application/json: {schema: {type: object, required: [started], properties: {started: {type: boolean}}}}}
        default: *failure

  /api/v1/status:
    get:
      operationId: status
      summary: The engine's counters, as `sensewire status --json` prints them
      responses:
        "200":
          description: These and further counters.
          content:
            application/json:
              schema:
                type: object
                required: [documents, duplicates, rejected, tokens, vocabulary, snapshot, digest, pending_bytes, trouble]
                properties:
                  documents: {type: integer}
                  duplicates: {type: integer}
                  rejected: {type: integer}
                  tokens: {type: integer}
                  vocabulary: {type: integer}
                  snapshot: {type: integer}
                  digest: {type: string}
                  time: &time {type: [string, "null"], format: date-time}
                  published: *time
                  pending_bytes: {type: integer}
                  resident_bytes: {type: integer}
                  trouble: *text
                  ready: {type: boolean}
                  dir: {type: string, description: The data folder.}
                  notes_revision: {type: string, description: "It changes when any process changes a name, group, watch, mute or sense."}
                  troubles:
                    type: array
                    description: Most serious first. `trouble` is the first one's message.
                    items:
                      type: object
                      required: [part, message, since, ongoing]
                      properties:
                        part: {enum: [journal, learner, storage, memory, input, access, broker, feeds, webhook]}
                        message: {type: string}
                        since: *time
                        ongoing: {type: boolean, description: "False for a loss that is over, which shows for an hour."}
        default: *failure

  /api/v1/feeds:
    get:
      operationId: feeds
      summary: How each polled feed is doing
      responses:
        "200":
          description: The feeds, in the order of their list.
          content:
            application/json:
              schema:
                type: object
                required: [feeds]
                properties:
                  feeds:
                    type: array
                    items:
                      type: object
                      required: [url, state]
                      properties:
                        url: {type: string}
                        title: *text
                        state: {type: string, enum: [new, ok, quiet, failing, gone, stopped]}
                        moved_to: *text
                        error: *text
                        last_success: *time
                        last_item: *time
                        items: {type: integer}
        default: *failure

  /metrics:
    get:
      operationId: metrics
      summary: The counters, for Prometheus
      responses:
        "200": {description: Prometheus's text format., content: &plain {text/plain: {schema: {type: string}}}}
        default: *failure

  /healthz:
    get:
      operationId: health
      summary: Whether the engine lives
      security: []
      responses:
        "200": {description: It does., content: *plain}
        "503": *failure

  /readyz:
    get:
      operationId: readiness
      summary: Whether the engine can take documents
      security: []
      responses:
        "200": {description: It can., content: *plain}
        "503": *failure

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: "The token in DIR/http.token, or that of --http-token."}
    link: {type: apiKey, in: query, name: token, description: "The same token. At `/` it sets a cookie."}
    basic: {type: http, scheme: basic, description: "Any user name, with the token as the password."}

  parameters:
    word: {name: word, in: query, required: true, description: A word or phrase as it is typed., schema: {type: string}, example: bank}
    sources: {name: source, in: query, description: Only these sources., schema: *texts, example: [Herald, Post]}
    groups: {name: group, in: query, description: "Only these groups' sources, besides any `source`.", schema: *texts, example: [dailies]}
    originals: {name: originals, in: query, description: Leave out stories that repeat an earlier one., schema: {type: boolean}, example: true}

  responses:
    Failure:
      description: The request was refused, or failed.
      content:
        application/json:
          schema:
            type: object
            required: [error, code]
            properties:
              error: {type: string}
              code: {type: integer, description: The error's number in the wire protocol.}
              suggestions: *texts

  schemas:
    Texts: {type: array, items: {type: string}}
    Date: {type: string, description: "A whole year, month or day (2012, 2012-05, 2012-05-10), or an instant."}
    Cause: {type: string, enum: [new_term, new_sense, sense_shift, new_name, new_person, proper_name, single_story, season, source_mix]}

    Sentences:
      type: array
      items:
        type: object
        description: All of it is an article's own text. Escape it, and check the scheme of `url`.
        required: [text, time, source, url]
        properties:
          text: {type: string}
          start: {type: [integer, "null"], description: "Where the word starts in the text, in code points."}
          end: &count {type: [integer, "null"]}
          time: *time
          source: *text
          url: *text
          title: *text
          story: {type: string, description: The id that the query `story` takes.}
          repeat: {type: boolean}
          also: {allOf: [*texts], maxItems: 10}
          also_count: *whole

    Page:
      type: object
      required: [offset, next]
      properties: {offset: *whole, next: {type: [integer, "null"], description: "The next page's offset, or null after the last."}}

    Rate:
      type: object
      required: [uses, stories, tokens, all_stories, per_million]
      properties: {uses: *whole, stories: *whole, tokens: *whole, all_stories: *whole, per_million: *number}

    Summary:
      type: object
      required: [evidence, note]
      properties: {since: *time, until: *time, uses: *count, stories: *count, sources: *count, sampled: *count, estimated: {type: boolean}, unclear: *number, evidence: *evidence, note: *text}

    Sense:
      type: object
      required: [id, label, name, atom, weight, words]
      properties:
        id: {type: string}
        label: *text
        name: *text
        atom: *count
        atoms: *integers
        weight: *number
        born: *time
        onset: *time
        state: {type: string, enum: [active, dormant]}
        taught: {type: boolean}
        followed: {type: boolean}
        merged: *texts
        formerly: *texts
        phrases: *texts
        words: *texts

    Share:
      type: object
      description: A part of a word's stories, with its 95% interval.
      required: [share, low, high]
      properties: {share: *number, low: *number, high: *number}

    Sampled:
      allOf: [&share {$ref: "#/components/schemas/Share"}]
      required: [examples]
      properties: {examples: *sentences}

    Point:
      allOf: [*share]
      required: [time, sense, uses, stories, word_stories, evidence]
      properties:
        time: *time
        sense: *text
        source: *text
        unclear: *number
        estimated: {type: boolean}
        uses: *count
        stories: *count
        sources: *count
        word_uses: *count
        word_stories: *count
        word_sources: *count
        evidence: *evidence

    Atom:
      type: object
      required: [id, words, probabilities, junk, terms]
      properties:
        id: {type: integer}
        words: *texts
        probabilities: *numbers
        junk: {type: boolean}
        terms: {type: integer}
        succeeds: *count
        meta: *count
        meta_words: *texts
        weight: *number
        similarity: *number

    Event:
      type: object
      required: [seq, time, kind, words, senses]
      properties: {seq: {type: integer}, time: *time, kind: {type: string}, words: *texts, senses: *texts}

    Change:
      type: object
      description: The shares and `size` are there when a sense of the inventory changed.
      required: [since, stories, days, sources, cues, phrase, before, after]
      properties:
        size: {type: number}
        share_before: {type: number}
        share_after: {type: number}
        since: *time
        stories: {type: integer}
        days: {type: integer}
        sources: {type: integer}
        cues: *texts
        phrase: *text
        before: *sentences
        after: *sentences

    Alert:
      allOf: [*event, &change {$ref: "#/components/schemas/Change"}]
      required: [cause, score, summary, watched, muted, hidden_by, related, others]
      properties:
        term: {type: string, description: As typed. Alerts stored by 0.1.0 lack it and the next two.}
        first: *time
        first_use: &citation {type: [object, "null"], description: One of Sentences.}
        backfilled: {type: boolean}
        hidden_by: {type: array, items: *mute}
        cause: {$ref: "#/components/schemas/Cause"}
        score: {type: number}
        summary: {type: string}
        watched: {type: boolean}
        muted: {type: boolean}
        related: *texts
        others: {type: array, items: {allOf: [*change], required: [word], properties: {word: {type: string}}}}

    Trend:
      type: object
      required: [term, word, time, cause, score, since, stories, days, sources, first, first_use, best, sparkline, variants, alerted, review]
      properties:
        term: {type: string, description: As typed.}
        word: {type: string}
        time: *time
        cause: {$ref: "#/components/schemas/Cause"}
        score: {type: number}
        since: *time
        stories: *whole
        first: *time
        first_use: *citation
        best: *citation
        sparkline: {type: object, required: [since, period, stories], properties: {stories: {type: array, items: *whole}}}
        variants: *texts
        alerted: {type: boolean}
        review: *text

    Mute:
      type: object
      required: [kind, value]
      properties: {kind: {type: string, enum: [word, source, alert]}, value: {type: string}}
