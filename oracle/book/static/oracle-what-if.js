"use strict";
// The what-if page: its form, its board and its steps. The position lives in the address, after the #.

(() => {
  const game = ORACLE_GAME;
  const { phrase, racerNames } = OracleRace;
  const say = (key, values) => OracleRace.fill(game.words[key], values);
  const byId = (id) => document.getElementById(id);
  const SVG = "http://www.w3.org/2000/svg";
  const MOST_TURNS = 200;
  const DEEPEST = 5;
  const SLOW_STEP_MS = 1600;
  const ADDRESS_DELAY_MS = 250;
  const ELIMINATED = "out";

  let position;
  let result = null;
  // How many of the steps have been taken on the board.
  let shown = 0;
  let timer = null;
  let addressTimer = null;
  let touched = 0;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }
  const button = (text, onclick) => element("button", { type: "button", onclick }, text);
  const isWithin = (value, low, high) => Number.isInteger(value) && value >= low && value <= high;

  // ---- The position ----

  const rangeOf = ({ type, range }, racers) => (type === "racer" ? [-1, racers.length - 1] : range);

  // Throws unless it is a position of this game.
  function checked({ edition, track, racers, table, answers = [], start = false, turns = 1 }) {
    const engine = Object.hasOwn(game.engines, edition) && game.engines[edition];
    const kept = (values, isPersonal) => {
      const given = engine.fields.filter((field) => field.isPersonal === isPersonal && values?.[field.key] !== undefined);
      if (!given.every((field) => isWithin(values[field.key], ...rangeOf(field, racers)))) throw new RangeError("no position");
      return given.length ? { table: Object.fromEntries(given.map(({ key }) => [key, values[key]])) } : {};
    };
    const whole = racers.map(({ card, at, tripped = false, bronze = 0, table }) => ({
      card, at, tripped: !!tripped && game.canTrip, bronze, ...kept(table, true),
    }));
    const fits = ({ card, at, bronze }) =>
      (card === game.blank || engine.cards.includes(card)) &&
      (at === null || isWithin(at, 0, game.finish)) &&
      isWithin(bronze, 0, game.mostBronze);
    const isWhole = engine.tracks.includes(track) && isWithin(whole.length, ...game.seats) && whole.every(fits);
    if (!isWhole || !Array.isArray(answers) || !isWithin(turns, 0, MOST_TURNS)) throw new RangeError("no position");
    return { edition, track, racers: whole, ...kept(table, false), answers, start: !!start, turns };
  }

  function problemOf({ racers, edition }) {
    const cards = racers.map((racer) => racer.card).filter((card) => card !== game.blank);
    const twice = cards.find((card, at) => cards.indexOf(card) !== at);
    if (twice) return say("twice", { racer: OracleRace.cardName(twice) });
    if (!cards.every((card) => game.engines[edition].cards.includes(card))) return say("bad link");
    if (game.engines[edition].deciders.type === "racer") {
      if ([null, game.finish].includes(racers[0].at)) return say("cannot play");
      if (racers.filter((racer) => racer.at === game.finish).length > 1) return say("already over");
    }
    const law = OracleRace.brokenLaw(position);
    return law ? say("illegal", { law }) : "";
  }

  function open() {
    let problem = "";
    try {
      const written = decodeURIComponent(location.hash.slice(1));
      if (position && !written.startsWith("{")) return;
      position = checked(written.startsWith("{") ? JSON.parse(written) : game.opening);
    } catch {
      position = checked(game.opening);
      problem = say("bad link");
    }
    drawForm();
    update();
    byId("problem").textContent ||= problem;
  }

  function readForm() {
    const start = byId("start").checked;
    const racers = [...byId("racers").children].map((row) => {
      const field = (name) => row.querySelector(`[name=${name}]`);
      const bronze = Math.min(Math.max(Math.trunc(field("bronze").value) || 0, 0), game.mostBronze);
      const at = start ? 0 : field("at").value === ELIMINATED ? null : Number(field("at").value);
      return { card: field("card").value, at, tripped: field("tripped").checked, bronze, table: readTable(row) };
    });
    position.table = readTable(byId("table"));
    position = { ...position, edition: byId("edition").value, track: byId("track").value, racers, start, turns: 1 };
    update();
  }

  function readTable(holder) {
    const changed = [...holder.querySelectorAll("[data-key]")].filter((select) => select.value !== select.dataset.initial);
    return changed.length ? Object.fromEntries(changed.map((select) => [select.dataset.key, Number(select.value)])) : undefined;
  }

  function tableFields(table, isPersonal) {
    const fields = game.engines[position.edition].fields.filter((field) => field.isPersonal === isPersonal);
    return fields.map((field) => {
      const [low, high] = rangeOf(field, position.racers);
      const names = { racer: [phrase("nobody"), ...racerNames(position.racers)], truth: [phrase("no"), phrase("yes")] };
      const words = names[field.type] ?? field.options;
      const options = Array.from({ length: high - low + 1 }, (_, at) => new Option(words[at] ?? low + at, low + at));
      const select = element("select", {}, ...options);
      Object.assign(select.dataset, { key: field.key, initial: field.initial, type: field.type });
      select.value = table?.[field.key] ?? field.initial;
      return element("label", {}, field.label, select);
    });
  }

  function drawForm() {
    byId("edition").value = position.edition;
    byId("track").value = position.track;
    byId("start").checked = position.start;
    byId("racers").replaceChildren(...position.racers.map(racerRow));
    byId("table").replaceChildren(...tableFields(position.table, false));
    byId("add-racer").disabled = position.racers.length >= game.seats[1];
  }

  function racerRow(racer, seat) {
    const row = byId("racer-row").content.firstElementChild.cloneNode(true);
    const field = (name) => row.querySelector(`[name=${name}]`);
    const spaces = Array.from({ length: game.finish }, (_, space) => new Option(space, space));
    field("card").append(new Option(say("no power"), game.blank), ...game.cards.map((each) => new Option(each.name, each.key)));
    field("at").append(...spaces, new Option(phrase("finished"), game.finish), new Option(phrase("eliminated"), ELIMINATED));
    field("card").value = racer.card;
    field("tripped").checked = racer.tripped;
    field("bronze").value = racer.bronze;
    field("remove").disabled = position.racers.length <= game.seats[0];
    field("remove").onclick = () => unseat(seat);
    row.querySelector(".own-table").append(...tableFields(racer.table, true));
    row.querySelector("details").hidden = !row.querySelector("[data-key]");
    row.querySelector("[role=group]").setAttribute("aria-label", `${say("racer")} ${seat + 1}`);
    row.addEventListener("focusin", () => (touched = seat));
    return row;
  }

  // Fields that name a racer go by its seat.
  function unseat(seat) {
    for (const { table } of [position, ...position.racers]) {
      for (const { key, type } of game.engines[position.edition].fields) {
        if (type === "racer" && table?.[key] >= seat) table[key] = table[key] === seat ? -1 : table[key] - 1;
      }
    }
    reseat(position.racers.filter((_, other) => other !== seat));
  }

  function reseat(racers) {
    position = { ...position, racers, turns: 1 };
    touched = racers.length - 1;
    drawForm();
    byId("racers").lastElementChild.querySelector("select").focus();
    update();
  }

  // ---- Playing ----

  function update() {
    let problem = problemOf(position);
    result = null;
    try {
      if (!problem) result = OracleRace.play(position);
    } catch (error) {
      // A module traps at one of its limits, and a browser may run out of stack sooner, each in its own words.
      if (!(error instanceof WebAssembly.RuntimeError || ["RangeError", "InternalError"].includes(error.name))) throw error;
      problem = say("too long");
    }
    if (result) position.answers = result.answered.map((answer) => answer.written);
    const link = (byId("link").value = new URL(`#${encodeURIComponent(JSON.stringify(position))}`, location).href);
    // Browsers limit how often the address may change, and an arrow key that is held down would pass the limit.
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", link), ADDRESS_DELAY_MS);
    byId("copy").textContent = say("copy");
    byId("problem").textContent = problem;
    describeRacers();
    drawTurn();
    goTo(Infinity);
  }

  // The button that was pressed is gone afterwards, so the keyboard is taken to what comes next.
  function goOn(changes) {
    position = { ...position, ...changes };
    update();
    (byId("question").querySelector("button") ?? byId("outcome")).focus();
  }

  function describeRacers() {
    const letters = initials();
    const names = racerNames(position.racers);
    for (const select of byId("position").querySelectorAll("[data-type=racer]")) {
      names.forEach((name, seat) => (select.options[seat + 1].text = name));
    }
    position.racers.forEach((racer, seat) => {
      const [background, , color] = coloursOf(seat);
      const row = byId("racers").children[seat];
      row.querySelector(".token").textContent = letters[seat];
      Object.assign(row.querySelector(".token").style, { background, color });
      row.querySelector("p").textContent = game.cards.find((card) => card.key === racer.card)?.text ?? "";
      Object.assign(row.querySelector("[name=at]"), { value: racer.at ?? ELIMINATED, disabled: position.start });
    });
  }

  function drawTurn() {
    const { steps = [], answered = [], question, outcome = "", changes = "", isOver } = result ?? {};
    byId("steps").replaceChildren(...steps.map(stepItem));
    byId("outcome").textContent = outcome;
    byId("changes").textContent = changes;
    byId("another-turn").hidden = !outcome || isOver || position.turns >= MOST_TURNS;
    byId("question").hidden = !question;
    byId("question").querySelector("legend").textContent = question ? wordingOf(question) : "";
    const offered = (question?.answers ?? []).map(({ text, written }) =>
      button(text, () => goOn({ answers: [...position.answers, written] })),
    );
    byId("question").querySelector("div").replaceChildren(...offered);
    const given = answered.map(({ racer, text }, at) =>
      button(racer ? `${racer} · ${text}` : `⚄ ${text}`, () => goOn({ answers: position.answers.slice(0, at) })),
    );
    byId("answers").hidden = !given.length;
    byId("answers").querySelector("div").replaceChildren(...given);
  }

  function wordingOf({ site, racer, subject }) {
    if (site.isChance) return say(site.type === "number" ? "die" : "draw");
    return say(site.isOffer ? "offer" : "choice", { racer }) + (subject ? ` (${subject})` : "");
  }

  function stepItem({ text, cause, depth, rule }) {
    const address = game.addresses[rule.anchor];
    const cited = address ? element("a", { href: address }, rule.label) : rule.label;
    const after = depth > DEEPEST ? phrase("after", { step: cause.number }) : "";
    const words = [after, element("span", { className: "said" }, text), " ", element("span", { className: "cited" }, cited)];
    const item = element("li", { className: `depth-${Math.min(depth, DEEPEST)}` }, element("p", {}, ...words));
    item.dataset.cause = cause?.number ?? "";
    return item;
  }

  // ---- Stepping through ----

  function goTo(count, isSlow = false) {
    const steps = result?.steps ?? [];
    shown = Math.min(Math.max(count, 0), steps.length);
    clearTimeout(timer);
    timer = isSlow && shown < steps.length ? setTimeout(() => goTo(shown + 1, true), SLOW_STEP_MS) : null;
    const current = count === Infinity ? null : steps[shown - 1];
    const causes = new Set();
    for (let step = current?.cause; step; step = step.cause) causes.add(step);
    [...byId("steps").children].forEach((item, at) => {
      item.classList.toggle("to-come", at >= shown);
      item.classList.toggle("is-cause", causes.has(steps[at]));
      item.ariaCurrent = steps[at] === current ? "step" : null;
    });
    byId("current").textContent = current ? `${current.number}. ${current.text}` : "";
    byId("slowly").textContent = say(timer ? "pause" : "slowly");
    byId("player").hidden = !steps.length;
    const laidOut = position.racers.map(({ at, tripped, table }) => ({ space: at, tripped, lane: table?.[game.lane] ?? firstLane() }));
    drawBoard(!shown ? laidOut : shown === steps.length ? result.board : steps[shown - 1].board);
  }

  // ---- The board ----

  const firstLane = () => game.engines[position.edition].fields.find(({ key }) => key === game.lane)?.initial;

  // A pawn's fill, its outline and its letters.
  function coloursOf(seat) {
    const usual = game.colours[seat % game.colours.length];
    const { card } = position.racers[seat];
    return Object.hasOwn(game.cardColours, card) ? game.cardColours[card] : [usual, usual, "#fff"];
  }

  // The radius of the pawns in one box, how many stand abreast, and how far they keep below its middle.
  function huddle(count, box) {
    const [width, height] = [box.width.baseVal.value, box.height.baseVal.value];
    if (box.hasAttribute("rx")) return [...([[15, 1], [12, 2]][count - 1] ?? [9, 3]), 3];
    const radius = (across) => Math.floor(Math.min(width / across / 2, height / Math.ceil(count / across) / 2, 14));
    const across = Array.from({ length: count }, (_, at) => count - at).reduce((a, b) => (radius(b) > radius(a) ? b : a), count);
    return [radius(across), across, 0];
  }

  function initials() {
    const short = racerNames(position.racers).map((name) => {
      const words = name.split(/\s+/).map((word) => word.match(/[\p{L}\p{N}]/gu)).filter(Boolean);
      const [first = ["?"], ...rest] = words;
      return first[0].toUpperCase() + (rest.length ? rest.at(-1)[0] : (first[1] ?? "").toLowerCase());
    });
    return short.map((each, seat) => (short.indexOf(each) === seat ? each : each[0] + (seat + 1)));
  }

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS(SVG, tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    made.append(...children);
    return made;
  }

  function drawBoard(racers) {
    const letters = initials();
    byId("boards").querySelectorAll(".pawn").forEach((pawn) => pawn.remove());
    for (const board of byId("boards").children) board.hidden = board.dataset.track !== position.track;
    for (const box of byId("boards").querySelectorAll(":scope > :not([hidden]) [data-space] > :is(:first-child, [data-lane])")) {
      const space = box.parentNode;
      const isHere = (racer) => racer.space === Number(space.dataset.space) && (!box.dataset.lane || !game.lane || racer.lane === Number(box.dataset.lane));
      const seats = [...racers.keys()].filter((seat) => isHere(racers[seat]));
      const [radius, across, lowered] = huddle(seats.length, box);
      const middle = box.y.baseVal.value + box.height.baseVal.value / 2 + lowered;
      seats.forEach((seat, at) => {
        const row = Math.floor(at / across);
        const x = box.width.baseVal.value / 2 + (2 * (at % across) + 1 - Math.min(across, seats.length - row * across)) * radius;
        const y = middle + (2 * row + 1 - Math.ceil(seats.length / across)) * radius;
        const [colour, stroke, onColour] = coloursOf(seat);
        const [fill, ink, turn] = racers[seat].tripped ? ["#fff", stroke, -90] : [colour, onColour, 0];
        const disc = shape("circle", { r: radius - 1, fill, stroke, "stroke-width": 1.5 });
        const text = shape("text", { y: radius / 3, "font-size": radius - 1, fill: ink }, letters[seat]);
        space.append(shape("g", { class: "pawn", transform: `translate(${x} ${y}) rotate(${turn})` }, disc, text));
      });
    }
  }

  // ---- Wiring ----

  byId("position").onchange = (event) => {
    readForm();
    // Another edition may put other things on the table.
    if (event.target.id !== "edition") return;
    drawForm();
    readForm();
  };
  byId("position").onsubmit = (event) => event.preventDefault();
  byId("add-racer").onclick = () => reseat([...position.racers, { card: game.blank, at: 0, tripped: false, bronze: 0 }]);
  byId("another-turn").onclick = () => goOn({ turns: position.turns + 1 });
  byId("to-start").onclick = () => goTo(0);
  byId("step-back").onclick = () => goTo(shown - 1);
  byId("step-on").onclick = () => goTo(shown + 1);
  byId("slowly").onclick = () => goTo(timer || shown < result.steps.length ? shown : 0, !timer);
  byId("boards").onclick = (event) => {
    const space = event.target.closest("[data-space]");
    const row = byId("racers").children[touched];
    if (!space || !row) return;
    row.querySelector("[name=at]").value = space.dataset.space;
    const lane = [...row.querySelectorAll("[data-key]")].find((select) => select.dataset.key === game.lane);
    if (lane && event.target.dataset.lane) lane.value = event.target.dataset.lane;
    readForm();
  };
  byId("copy").onclick = () => {
    // Where the clipboard is closed to pages, the link is at least left selected.
    byId("link").select();
    navigator.clipboard?.writeText(byId("link").value).then(() => (byId("copy").textContent = say("copied")), () => {});
  };

  OracleRace.load().then(() => {
    open();
    addEventListener("hashchange", open);
    byId("unsupported").hidden = true;
    byId("what-if").hidden = false;
  });
})();
