"use strict";
// Runs the compiled rules on a position, and reads their journal back as steps. No rule is known here.

const OracleRace = (() => {
  const game = ORACLE_GAME;
  const { Entry, Phase, Status } = game.protocol;
  const NOBODY = -1;
  const instances = new Map();

  const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const fill = (wording, values = {}) => wording.replace(/\{(\w+)\}/g, (_, hole) => values[hole]);
  const phrase = (key, values) => fill(game.phrases[key], values);
  const cardName = (key) => game.cards.find((card) => card.key === key)?.name ?? key;
  const listed = (items) =>
    items.length > 1 ? `${items.slice(0, -1).join(", ")} ${phrase("and")} ${items.at(-1)}` : items.join("");

  function racerNames(racers) {
    let blanks = 0;
    return racers.map(({ card }) => (card !== game.blank ? cardName(card) : ++blanks > 1 ? `${card} ${blanks}` : card));
  }

  async function load() {
    for (const [edition, engine] of Object.entries(game.engines)) {
      instances.set(edition, (await WebAssembly.instantiate(bytesOf(engine.wasm))).instance);
    }
  }

  // An edition's module, with a position laid out in it.
  class Machine {
    constructor(position) {
      const { exports } = instances.get(position.edition);
      this.exports = exports;
      this.engine = game.engines[position.edition];
      this.seating = [this.engine.tracks.indexOf(position.track), position.racers.length];
      this.bytes = new Uint8Array(exports.memory.buffer);
      this.view = new DataView(exports.memory.buffer);
      const initial = bytesOf(this.engine.initial);
      this.stateBytes = initial.length;
      this.bytes.set(initial);
      this.write("active racer", 0, 0);
      position.racers.forEach((racer, seat) => {
        this.write("cards", seat, this.engine.cards.indexOf(racer.card));
        this.write("space", seat, racer.at ?? -1);
        this.write("tripped", seat, Number(racer.tripped));
        this.write("bronze", seat, racer.bronze);
      });
      this.eachField((field, seat) => {
        const [address, width, stride] = field.cell;
        const { table } = field.isPersonal ? position.racers[seat] : position;
        this.view[`setInt${8 * width}`](address + seat * stride * width, table?.[field.key] ?? field.initial, true);
      });
      exports.seat(...this.seating);
    }

    // Racer by racer, then the game's own.
    eachField(visit) {
      const { fields } = this.engine;
      const seats = Array.from({ length: this.seating[1] }, (_, seat) => seat);
      const personal = seats.flatMap((seat) => fields.filter((each) => each.isPersonal).map((each) => visit(each, seat)));
      return [...personal, ...fields.filter((each) => !each.isPersonal).map((each) => visit(each, 0))];
    }

    table() {
      return this.eachField((field, seat) => {
        const [address, width, stride] = field.cell;
        return { field, seat, value: this.view[`getInt${8 * width}`](address + seat * stride * width, true) };
      });
    }

    lanes() {
      return this.table().filter(({ field }) => field.key === game.lane).map(({ value }) => value);
    }

    toMove() {
      return this.exports.player ? this.exports.player() : this.read("active racer");
    }

    // A game need not have every variable that a case has a key for.
    read(name, index = 0) {
      if (!this.engine.cells[name]) return 0;
      const [address, width] = this.engine.cells[name];
      return this.view[`getInt${8 * width}`](address + index * width, true);
    }

    write(name, index, value) {
      if (!this.engine.cells[name]) return;
      const [address, width] = this.engine.cells[name];
      this.view[`setInt${8 * width}`](address + index * width, value, true);
    }

    words(region, count) {
      return new Int32Array(this.bytes.buffer, this.engine.regions[region], count);
    }

    // A module cannot wait for an answer, so it halts, and the phase is played again with a longer tape.
    run(phase, answer) {
      const before = this.bytes.slice(0, this.stateBytes);
      const asked = [];
      for (;;) {
        this.bytes.set(before);
        this.exports.seat(...this.seating);
        this.words("tape", 2 * asked.length).set(asked.flatMap((question) => [question.index, 1]));
        const question = this.exports.run(phase, asked.length) === Status.ASKING ? this.question() : null;
        if (question) question.index = answer(question);
        if (!question || question.index < 0) {
          const journal = this.words("journal", (this.exports.journal.value - this.engine.regions.journal) / 4);
          return { journal, asked, question };
        }
        asked.push(question);
      }
    }

    // Its options are its candidates, then null for declining.
    question() {
      const site = this.engine.sites[this.exports.site.value];
      const count = this.exports.count.value;
      const listed = this.words("candidates", site.first === null ? count : 0);
      const candidates = Array.from({ length: count }, (_, at) => (site.first === null ? listed[at] : site.first + at));
      return { site, decider: this.exports.decider.value, options: [...candidates, ...(site.isOptional ? [null] : [])] };
    }
  }

  class Narrator {
    constructor(machine, position) {
      const lanes = machine.lanes();
      this.engine = machine.engine;
      this.names = racerNames(position.racers);
      this.board = position.racers.map(({ at, tripped, bronze }, seat) => ({ space: at ?? -1, tripped, bronze, lane: lanes[seat] }));
      this.steps = [];
    }

    value({ type, options }, value) {
      if (type === "racer") return this.names[value] ?? phrase("nobody");
      if (type === "racers") return listed(this.names.filter((_, seat) => (value >> seat) & 1)) || phrase("nobody");
      if (type === "card") return value < 0 ? phrase("no card") : cardName(this.engine.cards[value]);
      if (type === "truth") return phrase(value ? "yes" : "no");
      return options[value] ?? String(value);
    }

    power({ owner, rule }) {
      return owner === NOBODY ? rule.name : phrase("power", { owner: this.names[owner] });
    }

    add(step) {
      this.steps.push({ ...step, board: this.board.map((racer) => ({ ...racer })) });
      return this.steps.at(-1);
    }

    // `now` is the running reaction, or the turn itself.
    note(now, rule, text) {
      now.last = this.add({ cause: now.cause, rule: now.rule ?? rule, text });
      if (!now.rule) now.cause ??= now.last;
    }

    // The entries are described in oracle/compiled/journal.py.
    read({ journal, asked }, lanes) {
      const running = [{ owner: NOBODY }];
      const reactions = new Map();
      const chain = new Map();
      const latest = (reaction) => reaction.last ?? reaction.cause;
      let at = 0;
      let questions = 0;
      const take = (count) => journal.slice(at, (at += count));
      const handlers = {
        [Entry.ENTERED]: (now) => {
          const address = this.engine.regions.journal + 4 * (at - 1);
          const [clause, owner] = take(2);
          running.push({ rule: this.engine.clauses[clause], owner, cause: latest(now), firstStep: this.steps.length });
          reactions.set(address, running.at(-1));
        },
        [Entry.LEFT]: () => running.pop(),
        [Entry.BEGAN]: (now) => chain.set(take(1)[0], now),
        [Entry.SKIPPED]: (now) =>
          this.add({ cause: latest(now), rule: this.engine.loopRule, skipped: now, repeats: chain.get(take(1)[0]) }),
        [Entry.CAPPED]: (now) =>
          this.add({ cause: latest(now), rule: this.engine.capRule, text: phrase("capped", { power: this.power(now) }) }),
        [Entry.ACTED]: (now) => now.last || this.note(now, null, phrase("acted", { power: this.power(now) })),
        [Entry.HAPPENED]: () => {
          const power = reactions.get(take(1)[0]);
          const text = phrase("happened", { power: this.power(power) });
          running.push({ cause: this.add({ cause: latest(power), rule: this.engine.happeningRule, text, needsEffect: true }) });
        },
        [Entry.TOLD]: (now) => {
          const tell = this.engine.tells[take(1)[0]];
          const values = take(tell.values);
          const parts = tell.parts.map((part) => (typeof part === "string" ? part : this.value(part, values[part.at])));
          this.note(now, tell.rule, parts.join(""));
        },
        [Entry.ASKED]: (now) => {
          const { rule, subject } = this.engine.askers[take(1)[0]];
          this.subject = subject;
          if (questions === asked.length) return;
          const { site, decider, options, index } = asked[questions++];
          if (site.isChance || options.length === 1) return;
          const kind = options[index] === null ? "declined" : site.isOffer ? "accepted" : "chose";
          const choice = this.value(site, options[index] ?? 0);
          this.note(now, rule, phrase(kind, { decider: this.value(this.engine.deciders, decider), choice }));
        },
        [Entry.WROTE]: () => {
          const [variable, seat, value] = take(3);
          const name = this.engine.watched[variable];
          if (!this.board[seat]) return;
          this.board[seat][name] = value;
          // The journal has no lanes, so a racer that moves takes the one in which it will end.
          if (name === "space") this.board[seat].lane = lanes[seat];
          // A fall is told just before it is written down.
          if (name === "tripped" && value && this.steps.length) this.steps.at(-1).board[seat].tripped = value;
        },
      };
      while (at < journal.length) handlers[journal[at++]](running.at(-1));
    }

    // A happening that nobody reacted to is left out.
    lines() {
      const causes = new Set(this.steps.map((step) => step.cause));
      const lines = this.steps.filter((step) => !step.needsEffect || causes.has(step));
      lines.forEach((step, index) => {
        if (step.skipped) {
          const repeated = this.steps.slice(step.repeats.firstStep).find((each) => each.number)?.number ?? index;
          step.text = phrase("skipped", { power: this.power(step.skipped), step: repeated });
        }
        if (game.elides) step.text = step.text.replace(/\bde (?=[AEIOUÂÉÈÊÎÔŒ])/g, "d'");
        // A name that ends in a dot, at the end of a sentence.
        step.text = step.text.replace(/([\p{L}\p{N}_]\.)\.$/u, "$1");
        step.number = index + 1;
        step.depth = step.cause ? step.cause.depth + 1 : 0;
      });
      return lines;
    }

    outcome(machine) {
      const racers = this.names.map((name, seat) => {
        const space = machine.read("space", seat);
        const bronze = machine.read("bronze", seat);
        const facts = [
          machine.read("tripped", seat) && space >= 0 && space < game.finish && phrase("tripped"),
          bronze && phrase("bronze", { total: bronze }),
          machine.read("winner") === seat && phrase("first"),
          machine.read("runner-up") === seat && phrase("second"),
        ].filter(Boolean);
        const where = phrase(space < 0 ? "eliminated" : space === game.finish ? "finished" : "on", { space });
        return `${name} ${where}${facts.length ? ` (${listed(facts)})` : ""}`;
      });
      const next = this.value(this.engine.deciders, machine.toMove());
      const ending = machine.read("over") ? phrase("over") : phrase("next", { racer: next });
      return `${phrase("outcome", { racers: racers.join(", ") })} ${ending}`;
    }

    changes(before, after) {
      const changed = after.filter(({ value }, at) => value !== before[at].value);
      const worded = (own) => own.map(({ field, value }) => `${field.label} = ${this.value(field, value)}`).join(", ");
      const personal = this.names.map((name, racer) => {
        const own = worded(changed.filter(({ field, seat }) => field.isPersonal && seat === racer));
        return own && `${name} (${own})`;
      });
      const changes = [...personal, worded(changed.filter(({ field }) => !field.isPersonal))].filter(Boolean).join(", ");
      return changes && phrase("changes", { changes });
    }
  }

  // What the game promises of every position, and this one goes against.
  function brokenLaw(position) {
    const { engine, exports } = new Machine(position);
    const applies = ({ tracks }) => !position.start && (!tracks.length || tracks.includes(position.track));
    return game.laws[engine.laws.find((law, at) => applies(law) && !exports[`law ${at}`]())?.text];
  }

  // Plays as far as the position's answers fit. Gives the steps, and then an open question or the outcome.
  function play(position) {
    const machine = new Machine(position);
    const narrator = new Narrator(machine, position);
    const before = machine.table();
    const answered = [];
    const described = (question) => {
      const { site, options } = question;
      // A weighted draw lists a candidate once for each of its chances.
      question.answers = [...new Set(options)].map((value) => ({
        index: options.indexOf(value),
        written: value === null ? false : site.type === "card" ? machine.engine.cards[value] : value,
        text: value !== null ? narrator.value(site, value) : site.isOffer ? phrase("no") : game.words.decline,
      }));
      question.racer = site.isChance ? "" : narrator.value(machine.engine.deciders, question.decider);
      return question.answers;
    };
    const answer = (question) => {
      if (new Set(question.options).size === 1) return 0;
      const given = described(question).find((each) => each.written === position.answers[answered.length]);
      if (given) answered.push({ racer: question.racer, ...given });
      return given?.index ?? -1;
    };
    let question = null;
    for (let phase = 0; phase <= position.turns && !question; phase++) {
      const played = machine.run(phase ? Phase.TURN : position.start ? Phase.START : Phase.RESUME, answer);
      narrator.read(played, machine.lanes());
      question = played.question && { ...played.question, subject: narrator.subject };
    }
    const outcome = question ? "" : narrator.outcome(machine);
    const changes = question ? "" : narrator.changes(before, machine.table());
    const isOver = machine.read("over");
    return { steps: narrator.lines(), board: narrator.board, answered, question, outcome, changes, isOver };
  }

  return { load, play, brokenLaw, racerNames, cardName, phrase, fill };
})();
