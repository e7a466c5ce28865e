// The atom browser: all the groups, one group, the atoms near a word, or one atom among its kin.
import { ask } from "./answers.js";
import { h, joined } from "./dom.js";
import { count, spoken, spokenList } from "./format.js";
import { card, emptyState, headline, panel } from "./panel.js";
import { go, href, setTitle } from "./route.js";
import { wordBox } from "./word_box.js";
import { shareBar, wordLink } from "./words.js";

const TITLE_WORDS = 3;
const TILE_WORDS = 12;

/** @param {string} address @param {{words: string[], junk: boolean}} subject @param {Child[]} facts */
function tile(address, { words, junk }, facts) {
  return h(
    "a",
    { class: junk ? "tile junk" : "tile", href: address },
    h("b", {}, spokenList(words.slice(0, TITLE_WORDS))),
    h("span", {}, spokenList(words.slice(TITLE_WORDS, TILE_WORDS))),
    h("small", {}, joined([...facts, junk && "no clear subject"])),
  );
}

/** @param {Atom} atom */
const atomTile = (atom) =>
  tile(href("atoms", atom.id), atom, [
    `atom ${atom.id}`,
    atom.weight ? `weight ${atom.weight.toFixed(2)} in the word` : count(atom.terms, "word"),
  ]);

/** A group's number lasts for one snapshot only, so its address names one of its atoms. @param {number} member */
const groupHref = (member) => href("atoms", "", { group: member });

/** @param {string} member */
function oneGroup(member) {
  const [{ meta, meta_words: words }] = ask("atoms", { id: member }).atoms;
  const { atoms } = ask("atoms", meta === null ? { id: member } : { meta });
  return [
    h("h2", "section", `${count(atoms.length, "atom")} in the group ${spokenList(words)}`),
    h("div", "tiles", atoms.map(atomTile)),
  ];
}

function allGroups() {
  const groups = ask("meta_atoms").meta_atoms.filter((group) => group.atoms.length);
  if (!groups.length)
    return emptyState("No atoms yet", "Atoms appear once the vocabulary has some hundreds of words.");
  groups.sort((a, b) => Number(a.junk) - Number(b.junk));
  const atoms = groups.reduce((sum, group) => sum + group.atoms.length, 0);
  return [
    h("h2", "section", `${count(atoms, "atom")} in ${count(groups.length, "group")}`),
    h(
      "div",
      "tiles",
      groups.map((group) => tile(groupHref(group.atoms[0]), group, [count(group.atoms.length, "atom")])),
    ),
  ];
}

/** @param {string} word */
function nearWord(word) {
  const answer = ask("atoms", { word, limit: 24 });
  return [
    h("h2", "section", "Nearest to ", wordLink(answer.word ?? word)),
    h("div", "tiles", answer.atoms.map(atomTile)),
  ];
}

/** @param {string} id */
function oneAtom(id) {
  const [atom] = ask("atoms", { id }).atoms;
  const kin =
    atom.meta === null ? [] : ask("atoms", { meta: atom.meta }).atoms.filter((other) => other.id !== atom.id);
  const most = Math.max(...atom.probabilities);
  const words = atom.words.map((word, i) =>
    h(
      "li",
      {},
      wordLink(word),
      shareBar({ share: atom.probabilities[i] / most }),
      h("small", {}, `${(100 * atom.probabilities[i]).toFixed(1)}%`),
    ),
  );
  const facts = [
    `part of ${count(atom.terms, "word")}`,
    atom.succeeds && `replaces atom ${atom.succeeds}`,
    atom.junk && "no clear subject",
  ];
  return [
    card(
      `Atom ${atom.id}: ${spokenList(atom.words.slice(0, TITLE_WORDS))}`,
      h("span", "muted", joined(facts)),
      h("p", "muted", "How likely each word is, in text on this subject."),
      h("ol", "likelihoods", words),
    ),
    kin.length > 0 && [
      h("h2", "section", `In the same group: ${spokenList(atom.meta_words)}`),
      h("div", "tiles", kin.map(atomTile)),
    ],
  ];
}

/** @type {Page} */
export function atomsPage({ subject, params: { word = "", group } }) {
  setTitle(subject ? `Atom ${subject}` : "Atoms");
  const near = (/** @type {string} */ typed) => href("atoms", "", { word: typed });
  const draw = () =>
    subject ? oneAtom(subject) : group ? oneGroup(group) : word ? nearWord(word) : allGroups();
  return h(
    "div",
    "page",
    headline(
      h("a", { href: href("atoms") }, "Atoms"),
      "An atom is a subject that the engine found by itself. Senses start from the atoms that a word is made of.",
      wordBox("Atoms near a word", (typed) => go(near(typed)), { value: spoken(word) }),
    ),
    panel(draw, near),
  );
}
