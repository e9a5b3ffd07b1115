"use strict";
// The what-if page's form. It shows a position and holds none: each control hands a change to `edit`.

const OracleForm = (() => {
  const game = ORACLE_GAME;
  const { Table, allCards, changeCard, counted, phrase, readingsOf, say, unseat } = OraclePosition;
  const ELIMINATED = "out";
  const LONGEST_LIST = 40;
  const LARGEST_TABLE = 12;

  const byId = (id) => document.getElementById(id);
  const contents = new WeakMap();

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // Controls are kept from one drawing to the next, and with them the focus and whatever is being typed.
  function arrange(holder, parts) {
    const before = contents.get(holder) ?? new Map();
    const now = new Map(parts.map(({ key, make }) => [key, before.get(key) ?? make()]));
    contents.set(holder, now);
    for (const [key, child] of before) if (!now.has(key)) child.remove();
    parts.forEach(({ key, show }, at) => {
      if (holder.children[at] !== now.get(key)) holder.insertBefore(now.get(key), holder.children[at] ?? null);
      show(now.get(key));
    });
  }

  function offer(select, options, value, onchange) {
    if (contents.get(select) !== JSON.stringify(options)) {
      select.replaceChildren(...options.map(([key, text]) => new Option(text, key)));
      contents.set(select, JSON.stringify(options));
    }
    Object.assign(select, { value, onchange: () => onchange(select.value) });
  }

  // A number counts as soon as it is typed. What is out of range is brought within it when the field is left.
  function offerNumber(input, [min, max], value, onchange) {
    if (input.value === "" ? document.activeElement !== input : Number(input.value) !== value) input.value = value;
    const held = () => Math.min(Math.max(Math.trunc(input.value) || 0, min), max);
    const oninput = () => input.value !== "" && held() === Number(input.value) && onchange(held());
    Object.assign(input, { min, max, oninput, onchange: () => onchange((input.value = held())) });
  }

  const byName = (cards) => [...cards].sort((one, other) => (one.order < other.order ? -1 : 1));

  class Form {
    // `edit` takes a function, which changes a copy of the position.
    constructor(edit) {
      this.edit = edit;
      // The entries of large tables that the reader has asked for.
      this.revealed = new Set();
      byId("position").onsubmit = (event) => event.preventDefault();
      byId("start").onchange = ({ target }) => edit((position) => (position.start = target.checked));
      byId("add-racer").onclick = () => {
        edit(({ racers }) => racers.push({ card: game.blank, at: 0, tripped: false, bronze: 0, table: {} }));
        byId("racers").lastElementChild.querySelector("select").focus();
      };
    }

    draw(position) {
      this.table = new Table(position);
      const { engine, names } = this.table;
      const choose = (id, options, parse = String) =>
        offer(byId(id), options, position[id], (value) => this.edit((changed) => (changed[id] = parse(value))));
      choose("edition", game.editions.map(({ key, name }) => [key, name]));
      choose("track", engine.tracks.map(({ key, name }) => [key, name]));
      choose("plays", [...names.entries()], Number);
      byId("edition").parentNode.hidden = game.editions.length < 2;
      // Where players are not racers, what is on the table says whose turn it is.
      byId("plays").parentNode.hidden = engine.deciders.type !== "racer";
      byId("start").checked = position.start;
      byId("add-racer").disabled = names.length >= engine.seats[1];
      const make = () => byId("racer-row").content.firstElementChild.cloneNode(true);
      arrange(byId("racers"), names.map((_, seat) => ({ key: seat, make, show: (row) => this.drawRacer(row, position, seat) })));
      this.drawFields(null, byId("table"), byId("more"));
      this.drawHouseRules(position);
      this.drawReadings(position);
    }

    drawRacer(row, position, seat) {
      const { engine } = this.table;
      const racer = position.racers[seat];
      const field = (name) => row.querySelector(`[name=${name}]`);
      const set = (name, value) => this.edit(({ racers }) => (racers[seat][name] = value));
      const cards = [[game.blank, say("no power")], ...byName(allCards.values()).map(({ key, name }) => [key, name])];
      offer(field("card"), cards, racer.card, (card) => this.edit((changed) => changeCard(changed, seat, card)));
      const spaces = [...counted(0, engine.finish - 1).map((space) => [space, space]), [engine.finish, phrase("finished")], [ELIMINATED, phrase("eliminated")]];
      offer(field("at"), spaces, position.start ? 0 : (racer.at ?? ELIMINATED), (at) => set("at", at === ELIMINATED ? null : Number(at)));
      field("at").disabled = position.start;
      offerNumber(field("bronze"), [0, engine.mostBronze], racer.bronze, (bronze) => set("bronze", bronze));
      field("bronze").parentNode.hidden = !engine.cells.bronze;
      Object.assign(field("tripped"), { checked: racer.tripped, onchange: ({ target }) => set("tripped", target.checked) });
      field("tripped").parentNode.hidden = !engine.cells.tripped;
      field("remove").disabled = position.racers.length <= engine.seats[0];
      field("remove").onclick = () => {
        this.edit((changed) => unseat(changed, seat));
        if (!row.isConnected || field("remove").disabled) byId("add-racer").focus();
      };
      row.querySelector("p").textContent = engine.cards.find(({ key }) => key === racer.card)?.text ?? "";
      row.querySelector("[role=group]").ariaLabel = `${say("racer")} ${seat + 1}`;
      const { letters, fill, ink } = OracleBoard.pawns(position)[seat];
      row.querySelector(".token").textContent = letters;
      Object.assign(row.querySelector(".token").style, { background: fill, color: ink });
      this.drawFields(seat, row.querySelector(".memory"), row.querySelector("details"));
    }

    // What the cards in play lean on is in sight, and the rest in a fold, which says what is set in it.
    drawFields(seat, inSight, fold) {
      const { table } = this;
      const [seen, folded] = [[], []];
      const entries = table.everything.filter((each) => each.seat === seat);
      // It may come by the power of anyone in the race.
      const canBorrow = entries.some((each) => each.field.type === "card" && table.isLeantOn(each));
      for (const field of table.engine.fields) {
        const own = entries.filter((each) => each.field === field);
        const isWanted = field.isOffered && (!field.card || table.powers(canBorrow ? null : seat).includes(field.card));
        if (!own.length || !(isWanted || own.some(({ isSet }) => isSet))) continue;
        const isShown = (each) => own.length <= LARGEST_TABLE || each.isSet || this.revealed.has(`${seat} ${each.key}`);
        const parts = table.matters(own[0]) || (seat === null && field.isOnTable) ? seen : folded;
        parts.push(...own.filter(isShown).map((each) => this.control(each)));
        if (!own.every(isShown)) parts.push(this.moreEntries(own.filter((each) => !isShown(each))));
      }
      arrange(inSight, seen);
      arrange(fold.querySelector("div"), folded);
      fold.hidden = !folded.length;
      const set = folded.filter(({ entry }) => entry?.isSet).map(({ entry }) => ({ ...entry, seat: null }));
      fold.querySelector("summary").dataset.set = table.summary(set);
    }

    control(entry) {
      const { table } = this;
      const { field, key, value } = entry;
      const [low, high] = table.range(field);
      const set = (number) => this.edit((changed) => new Table(changed).set(entry, number));
      if (field.type === "racers") {
        const tick = (name, seat) => ({
          key: seat,
          make: () => element("label", { className: "tick" }, element("input", { type: "checkbox" }), element("span")),
          show: ({ children: [box, words] }) => {
            Object.assign(box, { checked: !!((value >> seat) & 1), onchange: () => set(value ^ (1 << seat)) });
            words.textContent = name;
          },
        });
        const show = (group) => {
          group.dataset.key = key;
          group.firstChild.textContent = table.title(entry);
          arrange(group.lastChild, table.names.map(tick));
        };
        return { key, entry, show, make: () => element("fieldset", {}, element("legend"), element("div", { className: "choices" })) };
      }
      const isTyped = field.type === "number" && high - low >= LONGEST_LIST;
      const make = () => element("label", {}, element("span"), isTyped ? element("input", { type: "number" }) : element("select"));
      const show = ({ children: [words, control] }) => {
        words.textContent = table.title(entry);
        control.dataset.key = key;
        if (isTyped) return offerNumber(control, [low, high], value, set);
        const cards = field.type === "card" && byName(table.engine.cards).map((card) => table.engine.cards.indexOf(card));
        const values = cards ? [-1, ...cards] : counted(low, high);
        offer(control, values.map((each) => [each, table.worded(field, each)]), value, (chosen) => set(Number(chosen)));
      };
      return { key: `${key} ${isTyped}`, entry, make, show };
    }

    moreEntries(entries) {
      const { table } = this;
      const { field, seat } = entries[0];
      const reveal = (key) => {
        this.revealed.add(`${seat} ${key}`);
        // Asking for an entry that is yes or no means that it is the other one.
        const entry = entries.find((each) => each.key === key);
        this.edit((changed) => field.type === "truth" && new Table(changed).set(entry, 1 - field.initial));
      };
      const show = ({ children: [words, select] }) => {
        words.textContent = table.label(entries[0]);
        select.dataset.table = field.key;
        offer(select, [["", say("add entry")], ...entries.map((each) => [each.key, table.place(each)])], "", reveal);
      };
      return { key: `more of ${field.key}`, show, make: () => element("label", {}, element("span"), element("select")) };
    }

    // Only a twist can be switched off.
    drawHouseRules({ without }) {
      const { houseRules } = this.table.engine;
      const deal = (key, isDealt) =>
        this.edit((changed) => (changed.without = isDealt ? without.filter((each) => each !== key) : [...without, key]));
      arrange(byId("house-rules").querySelector("div"), houseRules.map(({ key, name, text, isTwist }) => ({
        key,
        make: () => element("label", { className: "tick" }, element("input", { type: "checkbox", disabled: !isTwist }), element("span", {}, element("b", {}, name), ` ${text}`)),
        show: ({ firstChild: box }) => Object.assign(box, { checked: !without.includes(key), onchange: () => deal(key, box.checked) }),
      })));
      byId("house-rules").hidden = !houseRules.length;
    }

    drawReadings(position) {
      const chosen = readingsOf(position);
      const choose = (name, value) => this.edit(({ readings }) => (readings[name] = value));
      arrange(byId("readings").querySelector("div"), game.readings.map(({ key, name, text, options }) => ({
        key,
        make: () => element("label", { className: "reading" }, element("span", {}, element("b", {}, name), ` ${text}`), element("select", { name: key })),
        show: (label) => offer(label.lastChild, options, chosen[key], (value) => choose(key, value)),
      })));
      const switched = game.readings.filter(({ key }) => key in position.readings);
      const worded = switched.map(({ key, name, options }) => `${name} = ${new Map(options).get(chosen[key])}`);
      Object.assign(byId("readings").querySelector("summary"), { textContent: say("readings") }).dataset.set = worded.join(", ");
      byId("readings").hidden = !game.readings.length;
    }
  }

  return { Form, byId, element };
})();
