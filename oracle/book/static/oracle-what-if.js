"use strict";
// The what-if page: it plays the position, and shows the turn. The position lives in the address, after the #.

(() => {
  const game = ORACLE_GAME;
  const { NOBODY, MOST_TURNS, Table, address, cardName, checked, engineFor, inForce, isWithin, phrase, racerNames, say, switched } = OraclePosition;
  const { Form, byId, element } = OracleForm;
  const DEEPEST = 5;
  const MOST_UNDONE = 100;
  const SLOW_STEP_MS = 1600;
  const ADDRESS_DELAY_MS = 250;
  const DOUBLE_TAP_MS = 400;
  const DOUBLE_TAP_PIXELS = 30;

  const form = new Form(edit);
  // Its answers may go on beyond those that fit. They come back if the position does.
  let position;
  let earlier = [];
  let result = null;
  // How many of the steps have been taken on the board, or Infinity if the reader is not stepping through them.
  let step = Infinity;
  // The racer that has been picked up from the board.
  let held = NOBODY;
  let timer = null;
  let addressTimer = null;
  // What followed the # when the page last read or wrote it.
  let knownHash = "";

  const button = (text, onclick, properties) => element("button", { type: "button", onclick, ...properties }, text);

  // ---- The position ----

  function problemOf(position) {
    const { racers, readings, edition, track, plays, start } = position;
    const engine = engineFor(position);
    if (!engine && position.without.length) return say("not built without");
    if (!engine) {
      const flags = Object.entries(readings).map(([name, value]) => `--reading ${name}=${value}`);
      return say("not built", { options: [edition && `--edition ${edition}`, ...flags].filter(Boolean).join(" ") });
    }
    const cards = racers.map((racer) => racer.card).filter((card) => card !== game.blank);
    const twice = cards.find((card, at) => cards.indexOf(card) !== at);
    if (twice) return say("twice", { racer: cardName(twice) });
    const absent = cards.find((card) => !engine.cards.some(({ key }) => key === card));
    if (absent) return say("not in edition", { what: cardName(absent) });
    const table = new Table(position);
    const misfit = table.everything.find(({ field, value, isSet }) => isSet && !isWithin(value, ...table.range(field)));
    if (misfit) return say("not in edition", { what: table.title(misfit) });
    const fits = ({ at, bronze }) => at <= engine.finish && bronze <= engine.mostBronze;
    if (!engine.tracks.some(({ key }) => key === track) || !isWithin(racers.length, ...engine.seats) || !racers.every(fits)) {
      return say("not in edition", { what: say("position") });
    }
    if (engine.deciders.type === "racer" && !start) {
      if ([null, engine.finish].includes(racers[plays].at)) return say("cannot play");
      if (engine.hasRunnerUp && racers.filter((racer) => racer.at === engine.finish).length > 1) return say("already over");
    }
    const law = OracleRace.brokenLaw(position);
    return law ? say("illegal", { law }) : "";
  }

  function remember() {
    earlier = [...earlier, position].slice(-MOST_UNDONE);
  }

  function edit(change, shownStep = Infinity) {
    const changed = structuredClone(position);
    change(changed);
    changed.readings = switched(changed);
    if (JSON.stringify(changed) !== JSON.stringify(position)) remember();
    position = changed;
    update(shownStep);
  }

  function undo() {
    position = earlier.pop();
    update();
    if (!earlier.length) focusVerdict();
  }

  // ---- The address ----

  function open() {
    let problem = "";
    let opened = { step: Infinity };
    knownHash = location.hash;
    const isPosition = /^#(\{|%7B)/i.test(location.hash);
    if (position && !isPosition) return keepAddress();
    if (position) remember();
    try {
      opened = isPosition ? JSON.parse(decodeURIComponent(location.hash.slice(1))) : game.opening;
      position = checked(opened);
    } catch {
      position = checked((opened = game.opening));
      problem = say("bad link");
    }
    // After a reload, or on the way back from a rule, all is as it was left.
    if (history.state?.hash === location.hash && history.state.game === game.digest) ({ position, earlier } = history.state);
    update(Number.isInteger(opened.step) ? opened.step : Infinity);
    byId("problem").textContent ||= problem;
  }

  function link() {
    const answered = result?.answered;
    const answers = answered ? answered.map(({ written }) => written) : position.answers;
    const asked = (answered?.map(({ mark }) => mark) ?? position.asked)?.map((mark) => mark.split(".")[0]);
    return new URL(`#${address({ ...position, answers, asked, step: step === Infinity ? undefined : step })}`, location);
  }

  function keepAddress() {
    clearTimeout(addressTimer);
    // Another link has been followed, and the page is yet to hear of it.
    if (location.hash !== knownHash) return;
    const kept = link();
    history.replaceState({ hash: kept.hash, game: game.digest, position, earlier }, "", kept);
    knownHash = location.hash;
  }

  // Browsers limit how often the address may change, and an arrow key that is held down would pass the limit.
  function keepAddressSoon() {
    byId("link").value = link();
    byId("copy").textContent = say("copy");
    clearTimeout(addressTimer);
    addressTimer = setTimeout(keepAddress, ADDRESS_DELAY_MS);
  }

  // ---- Playing ----

  function update(shownStep = Infinity) {
    // Should anything below fail, no outcome of another position is left standing.
    result = null;
    held = NOBODY;
    drawTurn();
    let problem = problemOf(position);
    try {
      if (!problem) result = OracleRace.play(position);
    } catch (error) {
      if (!OracleRace.isALimit(error)) throw error;
      problem = say("too long");
    }
    // Answers that came without their questions belong to those that they have just met.
    if (!position.asked) answerUpTo(position, Infinity);
    byId("problem").textContent = problem;
    form.draw(position);
    drawTurn();
    goTo(shownStep);
  }

  function answerUpTo(changed, count, ...more) {
    const answers = [...(result?.answered ?? []).slice(0, count), ...more];
    changed.answers = answers.map(({ written }) => written);
    changed.asked = answers.map(({ mark }) => mark);
  }

  function focusVerdict() {
    (byId("question").querySelector("button") ?? byId("outcome")).focus({ preventScroll: true });
  }

  // The button that was pressed is gone afterwards, so the keyboard is taken to what comes next.
  function goOn(change) {
    edit(change);
    focusVerdict();
  }

  function drawTurn() {
    const { steps = [], answered = [], assumed = [], question, isOver } = result ?? {};
    for (const id of ["outcome", "changes", "granted"]) byId(id).textContent = result?.[id] ?? "";
    byId("in-force").textContent = result?.outcome ? inForce(position) : "";
    const rules = assumed.flatMap((rule, at) => [at ? ", " : "", cited(rule)]);
    const [opening, closing] = game.phrases["rests on"].split("{rules}");
    byId("assumed").replaceChildren(...(rules.length ? [opening, ...rules, closing] : []));
    byId("steps").replaceChildren(...steps.map(stepItem));
    byId("undo").disabled = !earlier.length;
    byId("another-turn").hidden = !result?.outcome || isOver || position.turns >= MOST_TURNS;

    byId("question").hidden = !question;
    byId("question").querySelector("legend").textContent = question?.wording ?? "";
    byId("before-question").textContent = (question && steps.at(-1)?.text) || "";
    byId("power-text").textContent = question?.text ?? "";
    const offered = (question?.answers ?? []).map((answer) =>
      button(answer.text, () => goOn((changed) => answerUpTo(changed, Infinity, answer))),
    );
    byId("question").querySelector("div").replaceChildren(...offered);

    const given = answered.map(({ isChance, racer, text, wording, turn }, at) => {
      const takeBack = (changed) => {
        answerUpTo(changed, at);
        changed.turns = Math.max(turn, 1);
      };
      return button(`${racer} ${isChance ? "⚄" : "·"} ${text}`.trim(), () => goOn(takeBack), { title: wording });
    });
    byId("answers").hidden = !given.length;
    byId("answers").querySelector("div").replaceChildren(...given);
  }

  const cited = ({ anchor, label }) => (game.addresses[anchor] ? element("a", { href: game.addresses[anchor] }, label) : label);

  function stepItem({ text, cause, depth, rule }) {
    const after = depth > DEEPEST ? phrase("after", { step: cause.number }) : "";
    const words = [after, element("span", { className: "said" }, text), " ", element("span", { className: "cited" }, cited(rule))];
    const item = element("li", { className: `depth-${Math.min(depth, DEEPEST)}` }, element("p", {}, ...words));
    item.dataset.cause = cause?.number ?? "";
    return item;
  }

  // ---- Stepping through ----

  const stepsTaken = () => Math.min(step, result?.steps.length ?? 0);

  function goTo(count, isSlow = false) {
    const steps = result?.steps ?? [];
    step = count === Infinity ? count : Math.min(Math.max(count, 0), steps.length);
    const shown = stepsTaken();
    clearTimeout(timer);
    timer = isSlow && shown < steps.length ? setTimeout(() => goTo(shown + 1, true), SLOW_STEP_MS) : null;
    const current = steps[step - 1];
    const causes = new Set();
    for (let each = current?.cause; each; each = each.cause) causes.add(each);
    [...byId("steps").children].forEach((item, at) => {
      item.classList.toggle("to-come", at >= shown);
      item.classList.toggle("is-cause", causes.has(steps[at]));
      item.ariaCurrent = steps[at] === current ? "step" : null;
    });
    byId("current").textContent = current ? `${current.number}. ${current.text}` : "";
    byId("slowly").textContent = say(timer ? "pause" : "slowly");
    byId("player").hidden = !steps.length;
    if (shown) held = NOBODY;
    byId("holding").textContent = position.start ? "" : held === NOBODY ? say("pick up") : say("put down", { racer: racerNames(position.racers)[held] });
    OracleBoard.draw(byId("board"), position, standing(), held);
    keepAddressSoon();
  }

  // Where the racers are on the board as it is shown.
  function standing() {
    const shown = stepsTaken();
    if (shown) return shown === result.steps.length ? result.board : result.steps[shown - 1].board;
    const lanes = new Table(position).everything.filter(({ key }) => key === game.lane);
    return position.racers.map(({ at, tripped }, seat) => ({ space: position.start ? 0 : at, tripped, lane: lanes[seat]?.value }));
  }

  // One tap picks a pawn up, and the next puts it down, so a stray one changes nothing.
  function tapBoard({ target }) {
    const tap = OracleBoard.tapped(target, standing());
    if (!tap || position.start || (held === NOBODY && tap.seat === NOBODY)) return;
    if (held === NOBODY) {
      held = tap.seat;
      return goTo(0);
    }
    const seat = held;
    edit((changed) => {
      changed.racers[seat].at = tap.space;
      const table = new Table(changed);
      const lane = table.entries(seat).find(({ key }) => key === game.lane);
      if (lane && Number.isInteger(tap.lane)) table.set(lane, tap.lane);
    }, 0);
  }

  // ---- Wiring ----

  // After the first tap something else lies under the finger, which the second tap was not meant for.
  function ignoreDoubleTaps(page) {
    let first = null;
    let isTouch = false;
    page.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"), true);
    page.addEventListener("click", (event) => {
      if (!event.detail) return;
      const isNear = first && Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_TAP_PIXELS;
      if (isNear && event.timeStamp - first.timeStamp < DOUBLE_TAP_MS && (isTouch || event.detail > 1)) {
        event.preventDefault();
        event.stopPropagation();
      } else {
        first = event.target.closest("#board, button:not(#player button, #undo)") && event;
      }
    }, true);
  }

  // A link within the page, such as the one that skips the contents, would take the position's place in the address.
  function followLink(event) {
    const { href } = event.target.closest("a[href]") ?? {};
    if (!href) return;
    keepAddress();
    const [page, anchor] = href.split("#");
    const target = page === location.href.split("#")[0] && byId(anchor);
    if (!target) return;
    event.preventDefault();
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  ignoreDoubleTaps(document);
  document.addEventListener("click", followLink);
  document.addEventListener("submit", keepAddress);
  byId("undo").onclick = undo;
  byId("another-turn").onclick = () => goOn((changed) => changed.turns++);
  byId("to-start").onclick = () => goTo(0);
  byId("step-back").onclick = () => goTo(stepsTaken() - 1);
  byId("step-on").onclick = () => goTo(stepsTaken() + 1);
  byId("slowly").onclick = () => goTo(timer || stepsTaken() < result.steps.length ? stepsTaken() : 0, !timer);
  byId("board").onclick = tapBoard;
  byId("copy").onclick = () => {
    // Where the clipboard is closed to pages, the link is at least left selected.
    byId("link").select();
    navigator.clipboard?.writeText(byId("link").value).then(() => (byId("copy").textContent = say("copied")), () => {});
  };

  // What gets the focus is scrolled clear of the verdict.
  new ResizeObserver(() => {
    document.documentElement.style.scrollPaddingBottom = `${byId("verdict").offsetHeight}px`;
  }).observe(byId("verdict"));

  open();
  addEventListener("hashchange", open);
  byId("unsupported").hidden = true;
  byId("what-if").hidden = false;
})();
