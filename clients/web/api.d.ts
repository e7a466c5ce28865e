// The parts of the API's answers that the dashboard reads. src/serve/http/openapi.yaml describes them in full.

interface Citation {
  text: string;
  start?: number;
  end?: number;
  time: string | null;
  source: string | null;
  url: string | null;
  title?: string | null;
  /** Alerts that were raised by release 0.1.0 have none. */
  story?: string;
  also_count?: number;
}

interface Use extends Citation {
  repeat: boolean;
  name: string | null;
  sense: string | null;
  label: string | null;
}

interface Paged {
  offset: number;
  next: number | null;
}

interface Share {
  share: number | null;
  low: number | null;
  high: number | null;
}

interface Summary {
  since: string | null;
  until: string | null;
  uses: number | null;
  stories: number | null;
  estimated: boolean;
  evidence: "none" | "thin" | "enough";
  note: string | null;
}

interface Sense {
  id: string;
  label: string;
  name: string | null;
  atom: number | null;
  words: string[];
  state: "active" | "dormant";
  taught: boolean;
  followed: boolean;
  merged: string[];
}

type Sampled = Share & { examples: Citation[] };

interface Point extends Share {
  word: string;
  time: string | null;
  source?: string | null;
  sense: string | null;
  label: string | null;
  name: string | null;
  unclear: number | null;
  estimated: boolean;
  word_uses: number;
  word_stories: number;
  evidence: Summary["evidence"];
}

interface Counts {
  query: string;
  uses: number;
  stories: number;
  tokens: number;
  all_stories: number;
  per_million: number | null;
}

interface FrequencyRow extends Counts {
  time: string | null;
  since: string | null;
  until: string | null;
  undated: boolean;
  source?: string | null;
  group?: string;
}

interface Collocate {
  word: string;
  count: number;
  left: number;
  right: number;
  stories: number;
  frequency: number;
  log_dice: number;
}

interface Side extends Summary {
  group: string | null;
  per_million: number;
  low: number;
  high: number;
  collocates: { word: string; count: number; other_count: number; p: number }[];
  examples: Citation[];
}

interface Tagged {
  word: string;
  start: number;
  end: number;
  sense: string | null;
  confidence: number | null;
  label: string;
  name: string | null;
}

/** What trends and alerts both say of the stories behind them. */
interface Attested {
  time: string;
  cause: string;
  score: number;
  since: string;
  stories: number;
  days: number;
  sources: number;
  first_use: Citation | null;
}

interface Trend extends Attested {
  term: string;
  word: string;
  first: string | null;
  best: Citation | null;
  sparkline: { since: string; stories: number[] };
  variants: string[];
  review: "kept" | "dismissed" | null;
}

interface WordEvent {
  seq: number;
  time: string;
  kind: string;
  words: string[];
  cause?: string;
  label?: string;
  share_before?: number;
  share_after?: number;
}

type Alert = WordEvent &
  Attested & {
    term?: string;
    senses: string[];
    related: string[];
    cues?: string[];
    stories_before: number;
    before: Citation[];
    after: Citation[];
    watched: boolean;
    muted: boolean;
    hidden_by: Mute[];
    backfilled?: boolean;
  };

interface Atom {
  id: number;
  words: string[];
  probabilities: number[];
  junk: boolean;
  terms: number;
  succeeds: number | null;
  meta: number | null;
  meta_words: string[];
  weight?: number | null;
}

interface Feed {
  url: string;
  title: string | null;
  state: string;
  error: string | null;
  moved_to: string | null;
  last_success: string | null;
  last_item: string | null;
  items: number;
}

interface Mute {
  kind: string;
  value: string;
}

interface Group {
  name: string;
  sources: string[];
  missing: string[];
}

interface Source {
  name: string | null;
  stories: number;
  tokens: number;
  first: string | null;
  last: string | null;
  groups: string[];
}

interface Trouble {
  part: string;
  message: string;
  since: string;
  ongoing: boolean;
}

type Status = Record<string, number> & {
  time: string | null;
  published: string | null;
  dir: string;
  ready: boolean;
  replaying: boolean;
  troubles: Trouble[];
};

interface Answers {
  alerts: { total: number; hidden: number; alerts: Alert[] };
  atoms: { total: number; word?: string; atoms: Atom[] };
  collocates: { uses: number; collocates: Collocate[] };
  compare: {
    word: string;
    before: Side;
    after: Side;
    rate: { p: number | null; clear: boolean };
    senses: (Sense & {
      change: number | null;
      p: number | null;
      clear: boolean;
      before: Sampled;
      after: Sampled;
    })[];
  };
  complete: { words: string[] };
  events: { events: WordEvent[] };
  feeds: { feeds: Feed[] };
  follow: Sense;
  forget: { stories: number };
  frequency: Paged & {
    period: string;
    rows: FrequencyRow[];
    totals: (Counts & { sources: number; first: string | null })[];
  };
  group: { groups: Group[] };
  groups: { groups: Group[] };
  history: Summary & { period: string; points: Point[]; senses: (Sense & { first: Citation[] })[] };
  merge: Sense;
  meta_atoms: { meta_atoms: { words: string[]; junk: boolean; atoms: number[] }[] };
  mute: { was: boolean };
  mutes: { mutes: Mute[] };
  name: Sense;
  names: { names: Pick<Sense, "id" | "name" | "label" | "taught" | "followed">[] };
  review: { was: Trend["review"] };
  search: Paged & { total: number; stories: number; uses: Use[] };
  senses: Summary & { word: string; senses: (Sense & Sampled)[]; absent?: Sense[]; unassigned: Sampled };
  similar: { similar: { word: string; similarity: number }[]; note?: string | null };
  sources: { sources: Source[] };
  status: Status;
  story: Pick<Citation, "time" | "source" | "url" | "title"> & {
    text: string | null;
    next?: number | null;
    matches: { in: "title" | "text"; start: number; end: number }[];
  };
  /** With a word, the first three fields. Without, the others. */
  tag: {
    sense: string | null;
    chances: Record<string, number> | null;
    found: boolean;
    tokens: [number, number][];
    uses: Tagged[];
    note: string | null;
  };
  teach: Sense;
  trends: Paged & { since: string | null; until: string | null; total: number; trends: Trend[] };
  watch: { was: boolean };
  watchlist: { words: { word: string; stories: number; stories_lately: number; note: string | null }[] };
}
