// The atom browser: all the groups, the atoms near a word, or one atom among its kin.
import { get } from "./api.js";
import { h, joined } from "./dom.js";
import { count, spoken, spokenList } from "./format.js";
import { card, emptyState, panel } from "./panel.js";
import { href, setTitle } from "./route.js";
import { wordBox } from "./word_box.js";
import { shareBar, wordLink } from "./words.js";

const TITLE_WORDS = 3;
const TILE_WORDS = 12;

/** A group's number lasts for one snapshot only, so every link is to an atom. @param {number} id @param {{words: string[], junk: boolean}} subject @param {Child[]} facts */
function tile(id, { words, junk }, facts) {
  return h(
    "a",
    { class: junk ? "tile junk" : "tile", href: href("atoms", id) },
    h("b", {}, spokenList(words.slice(0, TITLE_WORDS))),
    h("span", {}, spokenList(words.slice(TITLE_WORDS, TILE_WORDS))),
    h("small", {}, joined([...facts, junk && "no clear subject"])),
  );
}

/** @param {Atom} atom */
const atomTile = (atom) =>
  tile(atom.id, atom, [
    `atom ${atom.id}`,
    atom.weight ? `weight ${atom.weight.toFixed(2)} in the word` : count(atom.terms, "word"),
  ]);

async function allGroups() {
  const groups = (await get("meta_atoms")).meta_atoms.filter((group) => group.atoms.length);
  if (!groups.length)
    return emptyState("No atoms yet", "Atoms appear once the vocabulary has some hundreds of words.");
  groups.sort((a, b) => Number(a.junk) - Number(b.junk));
  const atoms = groups.reduce((sum, group) => sum + group.atoms.length, 0);
  return [
    h("h2", "section", `${count(atoms, "atom")} in ${count(groups.length, "group")}`),
    h(
      "div",
      "tiles",
      groups.map((group) => tile(group.atoms[0], group, [count(group.atoms.length, "atom")])),
    ),
  ];
}

/** @param {string} word */
async function nearWord(word) {
  const answer = await get("atoms", { word, limit: 24 });
  return [
    h("h2", "section", "Nearest to ", wordLink(answer.word ?? word)),
    h("div", "tiles", answer.atoms.map(atomTile)),
  ];
}

/** @param {string} id */
async function oneAtom(id) {
  const [atom] = (await get("atoms", { id })).atoms;
  const kin =
    atom.meta === null
      ? []
      : (await get("atoms", { meta: atom.meta })).atoms.filter((other) => other.id !== atom.id);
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

/** @type {View} */
export function atomsView(signal, { subject }) {
  const box = wordBox("Atoms near a word", (word) => (location.hash = href("atoms", "", { word })));
  const result = panel(signal, (/** @type {string} */ word) =>
    subject ? oneAtom(subject) : word ? nearWord(word) : allGroups(),
  );
  const about = h(
    "p",
    "muted",
    "An atom is a subject that the engine found by itself. A word has a sense for each atom that it is made of.",
  );
  const element = h(
    "div",
    "page",
    h(
      "header",
      "headline",
      h("div", {}, h("h1", {}, h("a", { href: href("atoms") }, "Atoms")), about),
      box.element,
    ),
    result.element,
  );

  /** @param {Route} route */
  function update({ params: { word = "" } }) {
    setTitle(subject ? `Atom ${subject}` : "Atoms");
    box.input.value = spoken(word);
    result.show(word);
  }
  return { element, update };
}
