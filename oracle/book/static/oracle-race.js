"use strict";
// Runs the compiled rules on a position, and reads their journal back as steps. No rule is known here.

const OracleRace = (() => {
  const game = ORACLE_GAME;
  const { Entry, Phase, Status } = game.protocol;
  const { NOBODY, Table, engineFor, listed, phrase, polished, racerKeys, say } = OraclePosition;
  const instances = new Map();

  function bytesOf(base64) {
    const letters = atob(base64);
    const bytes = new Uint8Array(letters.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
    return bytes;
  }

  function exportsOf(engine) {
    if (!instances.has(engine)) instances.set(engine, new WebAssembly.Instance(new WebAssembly.Module(bytesOf(engine.wasm))));
    return instances.get(engine).exports;
  }

  // A module traps at one of its limits, and a browser may run out of stack sooner, each in its own words.
  const isALimit = (error) => error instanceof WebAssembly.RuntimeError || ["RangeError", "InternalError"].includes(error.name);

  // A module, with a position laid out in it.
  class Machine {
    constructor(position) {
      this.engine = engineFor(position);
      this.exports = exportsOf(this.engine);
      this.table = new Table(position);
      this.seating = [this.engine.tracks.findIndex(({ key }) => key === position.track), position.racers.length];
      this.bytes = new Uint8Array(this.exports.memory.buffer);
      this.view = new DataView(this.exports.memory.buffer);
      const initial = bytesOf(this.engine.initial);
      this.stateBytes = initial.length;
      this.bytes.set(initial);
      this.write("active racer", 0, position.plays);
      position.racers.forEach((racer, seat) => {
        this.write("cards", seat, this.engine.cards.findIndex(({ key }) => key === racer.card));
        this.write("space", seat, position.start ? 0 : (racer.at ?? -1));
        this.write("tripped", seat, Number(racer.tripped));
        this.write("bronze", seat, racer.bronze);
      });
      for (const entry of this.table.everything.filter(({ isSet }) => isSet)) {
        this.view[`setInt${8 * entry.field.cell[1]}`](this.addressOf(entry), entry.value, true);
      }
      this.exports.seat(...this.seating);
    }

    addressOf({ field, seat, place }) {
      const within = (cell, { range: [low, high] }, nth) => cell * (high - low + 1) + place[nth] - low;
      return field.cell[0] + field.indices.reduce(within, seat ?? 0) * field.cell[1];
    }

    // These entries, with the values that they have now.
    now(entries) {
      return entries.map((entry) => ({ ...entry, value: this.view[`getInt${8 * entry.field.cell[1]}`](this.addressOf(entry), true) }));
    }

    lanes() {
      return this.now(this.table.everything.filter(({ key }) => key === game.lane)).map(({ value }) => value);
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
        const question = this.exports.run(phase, asked.length) === Status.ASKING ? this.question(phase) : null;
        if (question) question.index = answer(question);
        if (question) asked.push(question);
        if (!question || question.index < 0) {
          return { journal: this.words("journal", (this.exports.journal.value - this.engine.regions.journal) / 4), asked, question };
        }
      }
    }

    // The team-mates of whom their player chooses one to play next, or none. The next turn is begun and taken back.
    dueByChoice() {
      const before = this.bytes.slice(0, this.stateBytes);
      try {
        const { question, journal } = this.run(Phase.TURN, () => -1);
        return question && this.engine.askers[journal.at(-1)].isOrder ? question.options : [];
      } catch (error) {
        // That choice would have come before any limit.
        if (isALimit(error)) return [];
        throw error;
      } finally {
        this.bytes.set(before);
        this.exports.seat(...this.seating);
      }
    }

    // Its options are its candidates, then null for declining.
    question(phase) {
      const site = this.engine.sites[this.exports.site.value];
      const count = this.exports.count.value;
      const listed = this.words("candidates", site.first === null ? count : 0);
      const candidates = Array.from({ length: count }, (_, at) => (site.first === null ? listed[at] : site.first + at));
      const options = [...candidates, ...(site.isOptional ? [null] : [])];
      const decider = this.exports.decider.value;
      return { site, options, decider, toMove: phase === Phase.TURN ? this.toMove() : NOBODY };
    }
  }

  class Narrator {
    constructor(machine, position) {
      const lanes = machine.lanes();
      this.engine = machine.engine;
      this.names = machine.table.names;
      this.value = (type, value) => machine.table.worded(type, value);
      this.board = position.racers.map(({ tripped, bronze }, seat) => ({ space: machine.read("space", seat), tripped, bronze, lane: lanes[seat] }));
      this.laidOut = structuredClone(this.board);
      this.steps = [];
      // The reactions that applied, those that began, and the racers that the latest sentence spoke of.
      this.applied = [];
      this.firings = [];
      this.spokenOf = [];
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

    // The entries are described in oracle/compiled/journal.py. Each question learns who asked it, and in what power.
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
          running.push({ rule: this.engine.clauses[clause], owner, cause: latest(now), firstStep: this.steps.length, parent: now.firing });
          reactions.set(address, running.at(-1));
          this.applied.push(running.at(-1));
        },
        [Entry.LEFT]: () => running.pop(),
        [Entry.BEGAN]: (now) => {
          chain.set(take(1)[0], now);
          this.firings.push((now.firing = now));
        },
        [Entry.SKIPPED]: (now) =>
          this.add({ cause: latest(now), rule: this.engine.loopRule, skipped: now, repeats: chain.get(take(1)[0]) }),
        [Entry.CAPPED]: (now) =>
          this.add({ cause: latest(now), rule: this.engine.capRule, text: phrase("capped", { power: this.power(now) }) }),
        [Entry.ACTED]: (now) => now.last || this.note(now, null, phrase("acted", { power: this.power(now) })),
        [Entry.HAPPENED]: () => {
          const power = reactions.get(take(1)[0]);
          const text = phrase("happened", { power: this.power(power) });
          const cause = this.add({ cause: latest(power), rule: this.engine.happeningRule, text, needsEffect: true });
          running.push({ cause, firing: power.firing });
        },
        [Entry.TOLD]: (now) => {
          const tell = this.engine.tells[take(1)[0]];
          const values = take(tell.values);
          const parts = tell.parts.map((part) => (typeof part === "string" ? part : this.value(part, values[part.at])));
          // `{me}` is nobody in a rule of the game, such as a twist, so the rule itself is named.
          const opening = tell.parts[0] === "" && tell.parts[1]?.type === "racer" && values[tell.parts[1].at] < 0;
          if (opening && now.rule !== undefined && now.owner < 0) parts[1] = this.power(now);
          this.spokenOf = tell.parts.filter((part) => part.type === "racer").map((part) => values[part.at]);
          this.note(now, tell.rule, parts.join(""));
          this.steps.at(-1).needsEffect = tell.needsEffect;
        },
        [Entry.ASKED]: (now) => {
          const asker = this.engine.askers[take(1)[0]];
          const question = Object.assign(asked[questions++], { asker, rule: now.rule, owner: now.owner, spokenOf: this.spokenOf });
          const { site, decider, options, index } = question;
          if (index < 0 || site.isChance || options.length === 1 || !asker.isTold) return;
          const kind = options[index] === null ? "declined" : site.isOffer ? "accepted" : "chose";
          const choice = this.value(site, options[index] ?? 0);
          this.note(now, asker.rule, phrase(kind, { decider: this.value(this.engine.deciders, decider), choice }));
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
      const causes = new Set();
      for (const step of [...this.steps].reverse()) if (!step.needsEffect || causes.has(step)) causes.add(step.cause);
      const lines = this.steps.filter((step) => !step.needsEffect || causes.has(step));
      lines.forEach((step, index) => {
        if (step.skipped) {
          const repeated = this.steps.slice(step.repeats.firstStep).find((each) => each.number)?.number ?? index;
          step.text = phrase("skipped", { power: this.power(step.skipped), step: repeated });
        }
        // A name may end in a dot, at the end of a sentence.
        step.text = polished(step.text).replace(/([\p{L}\p{N}_]\.)\.$/u, "$1");
        step.number = index + 1;
        step.depth = step.cause ? step.cause.depth + 1 : 0;
      });
      return lines;
    }

    // Whose die it is, or who decides. Of a die that a card or a space asks for, only `my …` says whose it is.
    whose({ site, asker, rule, owner, decider, toMove }) {
      if (!site.isChance) return this.value(this.engine.deciders, decider);
      if (asker.isMine) return this.names[owner] ?? "";
      const isOfTheTurn = !asker.rule.card && asker.rule.anchor !== rule?.anchor;
      return isOfTheTurn && toMove !== NOBODY ? this.value(this.engine.deciders, toMove) : "";
    }

    wording(question) {
      const { site, asker, owner } = question;
      if (asker.isOrder) {
        const asked = say("which first", { racers: listed(question.options.map((seat) => this.names[seat])) });
        return asker.subject ? say("about", { what: asker.subject, asked }) : asked;
      }
      const rule = question.rule ?? asker.rule;
      const racer = this.whose(question);
      const isDie = asker.isRoll || (site.type === "number" && !rule.card);
      const key = !site.isChance ? (site.isOffer ? (rule.card ? "use" : "offer") : "choice") : isDie ? "die" : "draw";
      const subject = asker.subject && !(asker.isMine && asker.isRoll) ? ` (${asker.subject})` : "";
      const asked = site.isChance && racer ? `${say(isDie ? "die of" : "draw of", { racer })} ${say(key)}` : say(key, { racer });
      if (!rule.card) return (asker.isTold && (!site.isChance || !racer || question.rule) ? say("about", { what: rule.name, asked }) : asked) + subject;
      const power = polished(phrase("power", { owner: rule.name }));
      const what = owner === NOBODY || this.names[owner] === rule.name ? power : say("lent power", { power, racer: this.names[owner] });
      return say("about", { what, asked }) + subject;
    }

    outcome(machine) {
      const { finish } = this.engine;
      const racers = this.names.map((name, seat) => {
        const space = machine.read("space", seat);
        const bronze = machine.read("bronze", seat);
        const facts = [
          machine.read("tripped", seat) && space >= 0 && space < finish && phrase("tripped"),
          bronze && phrase("bronze", { total: bronze }),
          machine.read("winner") === seat && phrase("first"),
          machine.read("runner-up") === seat && phrase("second"),
        ].filter(Boolean);
        const where = phrase(space < 0 ? "eliminated" : space === finish ? "finished" : "on", { space });
        return `${name} ${where}${facts.length ? ` (${listed(facts)})` : ""}`;
      });
      const next = this.value(this.engine.deciders, machine.toMove());
      const due = machine.read("over") ? [] : machine.dueByChoice().map((seat) => this.names[seat]);
      const goingOn = due.length > 1 ? phrase("next by choice", { racers: listed(due, "or") }) : phrase("next", { racer: next });
      const ending = machine.read("over") ? phrase("over") : goingOn;
      return `${phrase("outcome", { racers: racers.join(", ") })} ${ending}`;
    }

    // As `assumed_in` of oracle/engine/assumptions.py has it.
    assumed(track) {
      const hasRivals = new Set(this.firings.map(({ parent }) => parent)).size < this.firings.length;
      const acted = [...this.steps.filter((step) => !step.needsEffect), ...this.firings].map(({ rule }) => rule);
      const used = new Set([track, ...acted, ...(hasRivals ? [this.engine.orderRule] : [])].flatMap(({ assumes }) => assumes));
      return this.engine.assumptions.filter((_, at) => used.has(at));
    }
  }

  function hashed(parts) {
    let hash = 0x811c9dc5;
    for (const letter of JSON.stringify(parts)) hash = Math.imul(hash ^ letter.codePointAt(0), 0x01000193);
    return (hash >>> 0).toString(36);
  }

  // What tells a question and its answer from any other, in every language. The part after the dot hangs on how
  // the steps are worded, so a link leaves it out.
  function markOf({ site, asker, rule, owner, decider, toMove, spokenOf, options, index, turn }, position) {
    const keys = racerKeys(position.racers);
    const who = site.isChance ? toMove : decider;
    const hasPlayers = engineFor(position).deciders.type !== "racer";
    const asking = [turn, site.type, site.isChance, rule?.card || "", keys[owner], asker.rule.card && asker.name, hasPlayers ? who : keys[who]];
    const about = site.isChance ? [] : [...new Set(spokenOf)].map((seat) => keys[seat]);
    return `${hashed([...asking, site.type === "racer" && keys[options[index]]])}.${hashed([asker.rule.anchor, asker.name, about])}`;
  }

  // What the game promises of every position, and this one goes against.
  function brokenLaw(position) {
    const { engine, exports } = new Machine(position);
    const applies = ({ tracks }) => !position.start && (!tracks.length || tracks.includes(position.track));
    return game.laws[engine.laws.find((law, at) => applies(law) && !exports[`law ${at}`]())?.text];
  }

  // What the cards in play lean on, and the position leaves at its first value. A table is named once.
  function takenForGranted(machine, { applied }) {
    const { table } = machine;
    const isOpen = ({ field, seat }) => !table.everything.some((each) => each.field === field && each.seat === seat && each.isSet);
    const isFirst = ({ field, place }) => place.every((at, nth) => at === field.indices[nth].range[0]);
    // From the very start, what a racer remembers is played out and not supposed, unless earlier races left it.
    const isSupposed = ({ field, seat }) => !field.isOnTable && !(table.position.start && seat !== null && !field.isKept);
    const wasUsed = ({ field, seat }) => applied.some(({ rule, owner }) => [null, owner].includes(seat) && table.dependents(field).includes(rule.card));
    const granted = table.everything.filter((each) => isFirst(each) && isSupposed(each) && (table.matters(each) || wasUsed(each)) && isOpen(each));
    return granted.map((each) => ({ ...each, isWhole: each.place.length > 0 }));
  }

  function playAnswers(position, answers) {
    const machine = new Machine(position);
    const narrator = new Narrator(machine, position);
    const { table, engine } = machine;
    const answered = [];
    let turn = 0;
    const answer = (question) => {
      const { site, options } = question;
      if (new Set(options).size === 1) return 0;
      // A weighted draw lists a candidate once for each of its chances.
      question.answers = [...new Set(options)].map((value) => ({
        index: options.indexOf(value),
        written: value === null ? false : table.written(site, value),
        text: value !== null ? table.worded(site, value) : site.isOffer ? phrase("no") : game.words.decline,
      }));
      question.turn = turn;
      question.given = question.answers.find(({ written }) => written === answers[answered.length]);
      if (question.given) answered.push(question);
      return question.given?.index ?? -1;
    };
    let question = null;
    for (; turn <= position.turns && !question; turn++) {
      const played = machine.run(turn ? Phase.TURN : position.start ? Phase.START : Phase.RESUME, answer);
      narrator.read(played, machine.lanes());
      question = played.question;
    }
    const told = {
      steps: narrator.lines(),
      laidOut: narrator.laidOut,
      board: narrator.board,
      answered: answered.map((each) => ({
        ...each.given, turn: each.turn, mark: markOf(each, position), isChance: each.site.isChance, racer: each.asker.isOrder ? "" : narrator.whose(each), wording: narrator.wording(each),
      })),
    };
    if (question) {
      const answers = question.answers.map((each) => ({ ...each, mark: markOf({ ...question, index: each.index }, position) }));
      const text = engine.cards.find(({ key }) => key === question.rule?.card)?.text ?? "";
      return { ...told, question: { wording: narrator.wording(question), text, answers } };
    }
    const shown = table.everything.filter(({ field }) => field.isOnTable);
    const changed = machine.now(shown).filter(({ value }, at) => value !== shown[at].value);
    const granted = takenForGranted(machine, narrator);
    return {
      ...told,
      outcome: narrator.outcome(machine),
      isOver: machine.read("over"),
      changes: changed.length ? phrase("changes", { changes: table.summary(changed) }) : "",
      granted: granted.length ? say("granted", { values: table.summary(granted) }) : "",
      assumed: narrator.assumed(engine.tracks[machine.seating[0]]),
    };
  }

  // Plays as far as the position's answers belong to its questions. Gives the steps, then a question or the outcome.
  function play(position) {
    const result = playAnswers(position, position.answers);
    const belongs = ({ mark }, at) => !position.asked || [mark, mark.split(".")[0]].includes(position.asked[at]);
    const stray = result.answered.findIndex((answer, at) => !belongs(answer, at));
    return stray < 0 ? result : playAnswers(position, position.answers.slice(0, stray));
  }

  return { play, brokenLaw, isALimit };
})();
