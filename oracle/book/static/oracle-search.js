"use strict";
// Searches the index of oracle/wording/index.py. A text is cut into terms and scored as it is there.
window.oracleSearch = (() => {
  const index = ORACLE_INDEX;
  const [MOST, FAINT] = [6, 0.15];
  const stopWords = new Set(index.stop_words);
  const weights = new Map(Object.entries(index.weights));
  const stemmer = index.stemmer && new Stemmer();

  function stem(word) {
    const stemmed = stemmer ? stemmer.stemWord(word) : word;
    const short = stemmed.replace(/e+$/, "");
    return short.length > 2 ? short : stemmed;
  }

  function terms(text) {
    const folded = text
      .replace(/(?<![\p{L}\p{N}])(?:\p{L}\.){2,}/gu, (name) => name.replaceAll(".", ""))
      .toLowerCase().replaceAll("œ", "oe").replaceAll("æ", "ae").replaceAll("ß", "ss")
      .normalize("NFKD").replace(/\p{M}/gu, "");
    const words = folded.match(/[0-9]+(?:\.[0-9]+)+|[\p{L}\p{N}]+/gu) ?? [];
    const telling = words.filter((word) => !stopWords.has(word));
    const stems = (telling.length ? telling : words).map(stem);
    const found = new Set();
    for (let size = 1; size <= index.longest_term; size++) {
      for (let at = 0; at + size <= stems.length; at++) found.add(stems.slice(at, at + size).join(" "));
    }
    return found;
  }

  // Its own text, unless a note has more of what was asked beside its name.
  function bestPassage(number, asked) {
    const entry = index.entries[number];
    const name = terms(entry.name);
    const worths = entry.passages.map(({ text }) => {
      const own = terms(text);
      const shared = [...asked].filter((term) => own.has(term) && !name.has(term));
      return shared.reduce((sum, term) => sum + (new Map(weights.get(term)).get(number) ?? 0), 0);
    });
    const best = worths.indexOf(Math.max(...worths));
    return { number: entry.number, name: entry.name, isNote: best > 0, ...entry.passages[best] };
  }

  function search(text) {
    const [asked, scores] = [terms(text), new Map()];
    for (const term of asked) {
      for (const [number, weight] of weights.get(term) ?? []) scores.set(number, (scores.get(number) ?? 0) + weight);
    }
    const held = [...scores].filter(([number]) => index.entries[number].passages.length);
    const best = held.sort((one, other) => other[1] - one[1] || one[0] - other[0]).slice(0, MOST);
    return best.filter(([, score]) => score >= FAINT * best[0][1]).map(([number]) => bestPassage(number, asked));
  }

  function element(tag, style, ...children) {
    const made = document.createElement(tag);
    made.className = style;
    made.append(...children);
    return made;
  }

  function item(result) {
    const title = element("p", "strong", `${result.number} ${result.name} `.trimStart());
    if (result.isNote) title.append(element("span", "tag", index.note));
    const link = element("a", "", title, element("p", "", result.text));
    link.href = result.address;
    return element("li", "", link);
  }

  const form = document.getElementById("search");
  const [list, nothing] = document.getElementById("search-results").children;
  function show() {
    const results = search(form.q.value);
    list.replaceChildren(...results.map(item));
    nothing.hidden = results.length > 0 || !form.q.value.trim();
  }
  form.q.value = new URLSearchParams(location.search).get("q") ?? "";
  form.addEventListener("input", () => {
    show();
    // So that Back from a result finds the same list.
    history.replaceState(null, "", `?q=${encodeURIComponent(form.q.value)}`);
  });
  show();
  if (!form.q.value) form.q.focus();
  return { search, terms };
})();
