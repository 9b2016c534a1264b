// What the hub sends; src/phone/view.rs makes it.
type Source = { number: number; title: string; address: string };
type Inline =
  | {
      kind: "text";
      text: string;
      style: {
        strong: boolean;
        emphasis: boolean;
        struck: boolean;
        code: boolean;
        link: string | null;
      };
    }
  | { kind: "chip"; site: string; sources: Source[] };
type Block =
  | { kind: "paragraph" | "heading"; inlines: Inline[] }
  | { kind: "code"; language: string; text: string }
  | { kind: "quote"; blocks: Block[] }
  | {
      kind: "list";
      start: number | null;
      items: Block[][];
      ticks: (boolean | null)[];
    }
  | { kind: "table"; rows: Inline[][][]; columns: string[] }
  | { kind: "rule" }
  | { kind: "picture"; address: string; label: string };
type Reply = { blocks: Block[]; sources: Source[] };
type Hit = {
  title: string;
  url: string;
  date: string | null;
  snippet: string;
  answer: string | null;
};
type Step = {
  search: {
    provider: string;
    filters: string[];
    notes: string[];
    results: Hit[];
  } | null;
  session: number;
  number: number;
  tool: string;
  status: string;
  line: string;
  details: string;
  attachments: string[];
  hasPicture: boolean;
  pictures: string[];
  reply: Reply | null;
};
type ListOption = {
  index: number;
  label: string;
  group: string;
  enabled: boolean;
  chosen: boolean;
};
type Picker = {
  list?: ListOption[];
  field?: { kind: string; value: string; min: string; max: string };
};
type Browser = {
  name: string;
  title: string;
  address: string;
  tabs: { title: string; address: string; current: boolean }[];
  downloads: string[];
  loading: boolean;
  isAtFirst: boolean;
  isAtLast: boolean;
  driver: string;
  mine: boolean;
  closed: string | null;
  picker: Picker | null;
};
type Session = {
  id: number;
  name: string;
  agent: string;
  started: number;
  folder: string | null;
  replaced: { start: number; end: number }[];
  allowed: string[];
  only: string[];
  never: string[];
  live: boolean;
  stopped: boolean;
  offersGoingOn: boolean;
  busy: boolean;
  conversation: boolean;
  canRetry: boolean;
  browsers: Browser[];
};
type Card = {
  title: string;
  detail: string;
  quote: [string, string] | null;
  form: "None" | "SignIn" | { Words: string };
  choices: [string, string][];
};
type Ask = {
  id: number;
  session: number | null;
  browser: string | null;
  forDriving: boolean;
  card: Card;
  reminder: Card;
};
type Setting = {
  key: string;
  name: string;
  provider: string | null;
  meaning: string;
  choices: [string, string][];
  value: boolean | number | string | string[];
};
type Routine = {
  name: string;
  standing: string;
  problem: string | null;
  steps: string[];
  inputs: string[];
  grants: string[];
  /** This is null for one without a schedule. */
  paused: boolean | null;
  running: boolean;
  runs: { session: number; time: string; line: string; failed: boolean }[];
};
type State = {
  sessions: Session[];
  asks: Ask[];
  canStop: boolean;
  settings: Setting[];
  agents: { id: string; label: string; missing: string | null }[];
  profiles: string[];
  routines: Routine[];
};
type Messages = {
  welcome: { token: string };
  refused: object;
  lost: object;
  state: State;
  steps: { steps: Step[] };
  picture: { id: string; address: string | null };
  frame: { jpeg: string; width: number; height: number };
  said: { session: number };
  opened: { session: number; browser: string };
  failed: { cause: string };
  stopped: object;
  tested: { results: Hit[]; milliseconds: number };
  /** The page itself sends this, when it has gone to another place. */
  moved: object;
};
type BrowserId = { session: number; name: string };
/** A number is the id of the session that is shown. */
type Route = "home" | "settings" | "routines" | number;
type Place = { route: Route; watched: BrowserId | null; depth: number };
