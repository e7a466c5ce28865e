// The parts of the API's answers that the dashboard reads. src/http/openapi.yaml describes them in full.

interface Sentence {
  text: string;
  start?: number;
  end?: number;
  time: string | null;
  source: string | null;
  url: string | null;
  title?: string | null;
  also?: string[];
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
  sources: number | null;
  evidence: "none" | "thin" | "enough";
  note: string | null;
}

interface Sense {
  id: string;
  label: string;
  name: string | null;
  atom: number | null;
  atoms: number[];
  weight: number | null;
  born: string | null;
  words: string[];
}

type Sampled = Share & { examples: Sentence[] };

interface Point extends Share {
  time: string | null;
  sense: string;
  source?: string | null;
  word_stories: number;
  evidence: Summary["evidence"];
}

interface Change {
  share_before: number;
  share_after: number;
  stories_before: number;
  stories: number;
  days: number;
  sources: number;
  since: string;
  cues: string[];
  phrase: string | null;
  before: Sentence[];
  after: Sentence[];
}

interface WordEvent {
  seq: number;
  time: string;
  kind: string;
  words: string[];
  senses: string[];
  cause?: string;
  cues?: string[];
  share_before?: number;
  share_after?: number;
}

type Alert = WordEvent &
  Change & {
    cause: string;
    watched: boolean;
    muted?: boolean;
    related: string[];
    others: (Change & { word: string })[];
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
  last_success: string | null;
  last_item: string | null;
  items: number;
}

interface Mute {
  kind: string;
  value: string;
}

type Status = Record<string, number> & {
  time: string | null;
  published: string | null;
  trouble: string | null;
};

interface Answers {
  alerts: { total: number; hidden: number; alerts: Alert[] };
  atoms: { total: number; word?: string; atoms: Atom[] };
  compare: {
    word: string;
    before: Summary & { words: string[] };
    after: Summary & { words: string[] };
    senses: (Sense & { change: number | null; clear: boolean; before: Sampled; after: Sampled })[];
  };
  complete: { words: string[] };
  events: { events: WordEvent[] };
  feeds: { feeds: Feed[] };
  history: Summary & {
    word: string;
    period: string;
    points: Point[];
    senses: (Sense & { first: Sentence[] })[];
  };
  meta_atoms: { meta_atoms: { words: string[]; junk: boolean; atoms: number[] }[] };
  mute: Mute;
  mutes: { mutes: Mute[] };
  name: Sense;
  names: { names: { id: string; name: string; words: string[] }[] };
  senses: Summary & { word: string; senses: (Sense & Sampled)[]; absent?: Sense[] };
  similar: { similar: { word: string; similarity: number }[] };
  status: Status;
  tag: { sense: string | null; chances: Record<string, number> | null; found: boolean };
  watch: { word: string };
  watchlist: { words: { word: string; stories_lately: number; note: string | null }[] };
}

// The dashboard's own shared types.

type Params = Record<string, string | number | boolean | null | undefined>;
type Child = Node | string | number | false | null | undefined | Child[];

/** The address after "#/": PAGE/SUBJECT?PARAMS. */
interface Route {
  page: string;
  subject: string;
  params: Record<string, string | undefined>;
}

/** `update` takes each route that the view is shown for. The signal ends when the view is left. */
type View = (signal: AbortSignal, first: Route) => { element: HTMLElement; update: (route: Route) => void };
