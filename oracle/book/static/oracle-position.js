"use strict";
// A position of the what-if page, as its link holds it: reading one, its fields, and the names of what is in it.

const OraclePosition = (() => {
  const game = ORACLE_GAME;
  const NOBODY = -1;
  const MOST_TURNS = 200;

  const fill = (wording, values = {}) => wording.replace(/\{(\w+)\}/g, (_, hole) => values[hole]);
  const polished = (text) => (game.elides ? text.replace(/\bde (?=[AEIOUÂÉÈÊÎÔŒ])/g, "d'") : text);
  const phrase = (key, values) => fill(game.phrases[key], values);
  const say = (key, values) => polished(fill(game.words[key], values));
  const listed = (items, joint = "and") =>
    items.length > 1 ? `${items.slice(0, -1).join(", ")} ${phrase(joint)} ${items.at(-1)}` : items.join("");
  const isWithin = (value, low, high) => Number.isInteger(value) && value >= low && value <= high;
  const counted = (low, high) => Array.from({ length: high - low + 1 }, (_, at) => low + at);

  // ---- Editions, readings and twists ----

  const engines = game.engines.map((parts) =>
    Object.fromEntries(Object.entries(parts).map(([key, part]) => [key, game.parts[part]])),
  );
  const usualReadings = (edition) => game.editions.find(({ key }) => key === edition).readings;
  const readingsOf = ({ edition, readings }) => ({ ...usualReadings(edition), ...readings });
  const switched = ({ edition, readings }) =>
    Object.fromEntries(Object.entries(readings).filter(([name, value]) => usualReadings(edition)[name] !== value));

  // Undefined for a combination that the book was not built with.
  function engineFor(position) {
    const wanted = Object.entries(readingsOf(position));
    const fits = ({ edition, readings, houseRules, without }) =>
      edition === position.edition &&
      wanted.every(([name, value]) => readings[name] === value) &&
      houseRules.every(({ key }) => without.includes(key) === (position.without ?? []).includes(key));
    return engines.find(fits);
  }

  // As in "Played with High Tide." Empty in a book that has no house rule.
  function inForce(position) {
    const { houseRules, without } = engineFor(position);
    const names = (isOut) => houseRules.filter(({ key }) => without.includes(key) === isOut).map(({ name }) => name);
    const said = (key, twists) => (twists.length ? [say(key, { twists: listed(twists) })] : []);
    return [...said("without twists", names(true)), ...said("with twists", names(false))].join(" ");
  }

  // The form can be drawn for any combination.
  const nearestEngine = (position) => engineFor(position) ?? engineFor({ edition: position.edition });

  // ---- Names ----

  const allCards = new Map([...engines].reverse().flatMap(({ cards }) => cards.map((card) => [card.key, card])));
  const cardName = (key) => allCards.get(key)?.name ?? key;

  function numbered(racers, blank, named) {
    let blanks = 0;
    return racers.map(({ card }) => (card !== game.blank ? named(card) : ++blanks > 1 ? `${blank} ${blanks}` : blank));
  }
  const racerNames = (racers) => numbered(racers, game.phrases.blank ?? game.blank, cardName);
  // The same in every language.
  const racerKeys = (racers) => numbered(racers, game.blank, (card) => card);

  // ---- Fields ----

  // What a position's fields hold. A link writes a card by its name, and anything else as the engine's number.
  class Table {
    constructor(position) {
      this.position = position;
      this.engine = nearestEngine(position);
      this.names = racerNames(position.racers);
    }

    written({ type }, value) {
      return type === "card" ? (this.engine.cards[value]?.key ?? null) : value;
    }

    // Undefined for a card that this edition lacks.
    number({ type }, written) {
      if (type !== "card" || written === null) return written ?? NOBODY;
      const at = this.engine.cards.findIndex(({ key }) => key === written);
      return at < 0 ? undefined : at;
    }

    range({ type, range: [low, high] }) {
      return [low, { racer: this.names.length - 1, racers: 2 ** this.names.length - 1 }[type] ?? high];
    }

    worded({ type, options }, value) {
      if (type === "racer") return this.names[value] ?? phrase("nobody");
      if (type === "racers") return listed(this.names.filter((_, seat) => (value >> seat) & 1)) || phrase("nobody");
      if (type === "card") return this.engine.cards[value]?.name ?? phrase("no card");
      if (type === "truth") return phrase(value ? "yes" : "no");
      return options[value] ?? String(value);
    }

    // A racer's entries, or with no seat the game's own. Those of a field that is neither offered nor set are left out.
    entries(seat = null) {
      const { table } = seat === null ? this.position : this.position.racers[seat];
      const isInUse = (field) => field.isOffered || Object.keys(table).some((key) => key.startsWith(field.key));
      const fields = this.engine.fields.filter((field) => field.isPersonal === (seat !== null) && isInUse(field));
      const widened = (rows, index) => rows.flatMap((row) => counted(...this.range(index)).map((at) => [...row, at]));
      return fields.flatMap((field) =>
        field.indices.reduce(widened, [[]]).map((place) => {
          const key = this.keyOf(field, place);
          const value = Object.hasOwn(table, key) ? this.number(field, table[key]) : field.initial;
          return { field, seat, place, key, value, isSet: value !== field.initial };
        }),
      );
    }

    keyOf(field, place) {
      return [field.key, ...place.map((at, nth) => this.written(field.indices[nth], at))].join(" ");
    }

    get everything() {
      return (this.all ??= [...this.names.keys(), null].flatMap((seat) => this.entries(seat)));
    }

    place({ field, place }) {
      return place.map((at, nth) => this.worded(field.indices[nth], at)).join(" · ");
    }

    // Another card's memory is named after that card.
    label({ field, seat }) {
      const isForeign = field.card && field.card !== this.position.racers[seat]?.card;
      return isForeign ? `${cardName(field.card)} · ${field.label}` : field.label;
    }

    title(entry) {
      return [this.label(entry), this.place(entry)].filter(Boolean).join(" · ");
    }

    // The cards whose power a racer has or, with no seat, anyone has.
    powers(seat) {
      this.held ??= this.position.racers.map(({ card }, racer) => {
        const named = this.everything.filter((each) => each.seat === racer && each.field.type === "card" && !each.place.length);
        return [card, ...named.map(({ field, value }) => this.written(field, value))];
      });
      return seat === null ? this.held.flat() : this.held[seat];
    }

    isLeantOn({ field, seat }) {
      return field.cards.some((card) => this.powers(seat).includes(card));
    }

    // The cards for whose sake a player has to know it.
    dependents({ cards, cardsAtTheStart, keepers }) {
      return [...cards, ...(this.position.start ? cardsAtTheStart : [])].filter((card) => !keepers.includes(card));
    }

    matters({ field, seat }) {
      return this.dependents(field).some((card) => this.powers(seat).includes(card));
    }

    // An entry that `isWhole` stands for all of its table.
    stated(entry) {
      const { field, value, isWhole } = entry;
      if (!isWhole) return `${this.title(entry)} = ${this.worded(field, value)}`;
      const none = field.type === "truth" && !value && field.indices.length === 1 && { card: "no card", racer: "nobody" }[field.indices[0].type];
      return `${this.label(entry)} = ${none ? phrase(none) : say("throughout", { value: this.worded(field, value) })}`;
    }

    // As in "Egg (borrowed power = Hare), race number = 2".
    summary(entries) {
      const worded = (seat) => entries.filter((each) => each.seat === seat).map((each) => this.stated(each)).join(", ");
      const personal = this.names.map((name, seat) => worded(seat) && `${name} (${worded(seat)})`);
      return [...personal, worded(null)].filter(Boolean).join(", ");
    }

    set({ field, seat, key }, value) {
      const { table } = seat === null ? this.position : this.position.racers[seat];
      if (value === field.initial) delete table[key];
      else table[key] = this.written(field, value);
    }
  }

  // Takes a racer out. Whatever named a racer by its seat goes on naming the same one.
  function unseat(position, gone) {
    const moved = (seat) => (seat === gone ? NOBODY : seat > gone ? seat - 1 : seat);
    const reseated = ({ type }, value) =>
      type === "racer" ? moved(value) : type === "racers" ? (value % 2 ** gone) + ((value >> (gone + 1)) << gone) : value;
    const table = new Table(position);
    const speaksOfRacers = ({ field }) => [field, ...field.indices].some(({ type }) => type.startsWith("racer"));
    const affected = table.everything.filter((each) => each.isSet && speaksOfRacers(each));
    affected.forEach((entry) => table.set(entry, entry.field.initial));
    position.racers.splice(gone, 1);
    position.plays = Math.max(moved(position.plays), 0);
    for (const { field, seat, place, value } of affected) {
      if (seat === gone || field.indices.some(({ type }, nth) => type === "racer" && place[nth] === gone)) continue;
      const key = table.keyOf(field, place.map((at, nth) => reseated(field.indices[nth], at)));
      table.set({ field, seat: moved(seat), key }, reseated(field, value));
    }
  }

  // What the old card remembered goes with it.
  function changeCard(position, seat, card) {
    const table = new Table(position);
    const forgotten = table.entries(seat).filter((each) => !each.field.isOnTable && (each.field.card || table.isLeantOn(each)));
    forgotten.forEach((entry) => table.set(entry, entry.field.initial));
    position.racers[seat].card = card;
  }

  // ---- Links ----

  // Throws unless it is a position of this game.
  function checked({ edition, readings = {}, without = [], track, racers, table = {}, plays = 0, answers = [], asked, start = false, turns = 1 }) {
    const position = {
      edition,
      readings: switched({ edition, readings }),
      // A twist that the book no longer has is left out anyway.
      without: without.filter((twist) => engines.some(({ houseRules }) => houseRules.some(({ key, isTwist }) => isTwist && key === twist))),
      track,
      racers: racers.map(({ card, at, tripped = false, bronze = 0, table = {} }) => ({ card, at, tripped: !!tripped, bronze, table: { ...table } })),
      table: { ...table },
      plays,
      answers,
      asked,
      start: !!start,
      turns,
    };
    const engine = nearestEngine(position);
    const fits = ({ card, at, tripped, bronze }) =>
      (card === game.blank || allCards.has(card)) &&
      (at === null || isWithin(at, 0, engine.finish)) &&
      (!tripped || engine.cells.tripped) &&
      isWithin(bronze, 0, engine.mostBronze);
    const isReading = ([name, value]) => game.readings.some(({ key, options }) => key === name && options.some(([option]) => option === value));
    const isWhole = () => {
      const fields = new Table(position);
      const isKnown = (key) => engines.some((each) => each.fields.some((field) => key === field.key || (field.indices.length && key.startsWith(`${field.key} `))));
      const keys = [position, ...position.racers].flatMap((each) => Object.keys(each.table));
      return keys.every(isKnown) && fields.everything.every(({ field, value, isSet }) => !isSet || isWithin(value, ...fields.range(field)));
    };
    const conditions = [
      () => engine.tracks.some(({ key }) => key === track) && Object.entries(position.readings).every(isReading),
      () => isWithin(racers.length, ...engine.seats) && position.racers.every(fits) && isWithin(plays, 0, racers.length - 1),
      () => Array.isArray(answers) && (asked ?? []).every((mark) => typeof mark === "string") && isWithin(turns, 0, MOST_TURNS),
      isWhole,
    ];
    if (!conditions.every((holds) => holds())) throw new RangeError("no position");
    return position;
  }

  // What follows the # in the page's address. It leaves out whatever is empty.
  function address(position) {
    const lean = (key, value) => {
      const isEmpty = value === false || value === 0 || (value && typeof value === "object" && !Object.keys(value).length);
      return isEmpty && ["readings", "without", "table", "plays", "asked", "start", "tripped", "bronze"].includes(key) ? undefined : value;
    };
    const leaner = (each) => Object.fromEntries(Object.entries(each).map(([key, value]) => [key, lean(key, value)]));
    const text = JSON.stringify(leaner({ ...position, racers: position.racers.map(leaner) }));
    return encodeURIComponent(text).replaceAll("%3A", ":").replaceAll("%2C", ",");
  }

  return {
    NOBODY, MOST_TURNS, Table, address, allCards, cardName, changeCard, checked, counted, engineFor, inForce, isWithin,
    listed, nearestEngine, phrase, polished, racerKeys, racerNames, readingsOf, say, switched, unseat,
  };
})();
