// The types that the dashboard's modules share.

type Params = Record<string, string | string[] | number | boolean | null | undefined>;

type Attributes = Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>;
type Child = Tree | string | number | false | null | undefined | Child[];

/** An element that is yet to be made. */
interface Tree {
  tag: string;
  attributes: Attributes;
  children: Child[];
}

/** The address after "#/": PAGE/SUBJECT?PARAMS. `lists` has every value of a parameter that is repeated. */
interface Route {
  page: string;
  subject: string;
  params: Record<string, string | undefined>;
  lists: Record<string, string[] | undefined>;
}

type Page = (route: Route) => Child;

/** A table's heading, its cell for each item, and the class of both. */
type Column<Item> = [Child, (item: Item) => Child, string?];

type Filters = {
  since: string | undefined;
  until: string | undefined;
  source: string[];
  group: string[];
  originals: boolean;
};

interface Series {
  name: string;
  colour: string;
  /** One for each of the chart's times. `href` leads to the sentences behind the point. */
  points: (
    | { value: number; text: string; detail: string; href: () => string; isThin?: boolean }
    | undefined
  )[];
}

interface Chart {
  kind: "lines" | "stack";
  title: string;
  caption: string;
  fileName: string;
  period: string;
  /** When each period starts. */
  times: string[];
  series: Series[];
  marks: { time: string; title: string; href: string }[];
}
