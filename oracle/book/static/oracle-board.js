"use strict";
// The pawns on the what-if page's board.

const OracleBoard = (() => {
  const game = ORACLE_GAME;
  const { nearestEngine, racerNames } = OraclePosition;
  const SVG = "http://www.w3.org/2000/svg";
  let drawn = "";

  // Each racer's letters, and its colours: the fill, the outline and that of the letters.
  function pawns({ racers }) {
    const short = racerNames(racers).map((name) => {
      const words = name.split(/\s+/).map((word) => word.match(/[\p{L}\p{N}]/gu)).filter(Boolean);
      const [first = ["?"], ...rest] = words;
      return first[0].toUpperCase() + (rest.length ? rest.at(-1)[0] : (first[1] ?? "").toLowerCase());
    });
    return racers.map(({ card }, seat) => {
      const usual = game.colours[seat % game.colours.length];
      const [fill, stroke, ink] = Object.hasOwn(game.cardColours, card) ? game.cardColours[card] : [usual, usual, "#fff"];
      return { letters: short.indexOf(short[seat]) === seat ? short[seat] : short[seat][0] + (seat + 1), fill, stroke, ink };
    });
  }

  // The radius of the pawns in one box, how many stand abreast, and how far they keep below its middle.
  function huddle(count, box) {
    const [width, height] = [box.width.baseVal.value, box.height.baseVal.value];
    if (box.hasAttribute("rx")) return [...([[15, 1], [12, 2]][count - 1] ?? [9, 3]), 3];
    const radius = (across) => Math.floor(Math.min(width / across / 2, height / Math.ceil(count / across) / 2, 14));
    const across = Array.from({ length: count }, (_, at) => count - at).reduce((a, b) => (radius(b) > radius(a) ? b : a), count);
    return [radius(across), across, 0];
  }

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS(SVG, tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    made.append(...children);
    return made;
  }

  const standsIn = (racer, space, lane) =>
    racer.space === Number(space.dataset.space) && (!lane || !game.lane || racer.lane === Number(lane));

  // `racers` says where each stands, and `held` which of them the reader has picked up.
  function draw(board, position, racers, held) {
    const looks = pawns(position);
    const svg = nearestEngine(position).tracks.find(({ key }) => key === position.track)?.svg ?? "";
    if (svg !== drawn) board.innerHTML = drawn = svg;
    board.querySelectorAll(".pawn").forEach((pawn) => pawn.remove());
    for (const box of board.querySelectorAll("[data-space] > :is(:first-child, [data-lane])")) {
      const seats = [...racers.keys()].filter((seat) => standsIn(racers[seat], box.parentNode, box.dataset.lane));
      if (!seats.length) continue;
      const [radius, across, lowered] = huddle(seats.length, box);
      const middle = box.y.baseVal.value + box.height.baseVal.value / 2 + lowered;
      seats.forEach((seat, at) => {
        const row = Math.floor(at / across);
        const x = box.width.baseVal.value / 2 + (2 * (at % across) + 1 - Math.min(across, seats.length - row * across)) * radius;
        const y = middle + (2 * row + 1 - Math.ceil(seats.length / across)) * radius;
        const { letters, stroke } = looks[seat];
        const [fill, ink, turn] = racers[seat].tripped ? ["#fff", stroke, -90] : [looks[seat].fill, looks[seat].ink, 0];
        const disc = shape("circle", { r: radius - 1, fill, stroke, "stroke-width": 1.5 });
        const text = shape("text", { y: radius / 3, "font-size": radius - 1, fill: ink }, letters);
        const attributes = { class: seat === held ? "pawn held" : "pawn", "data-seat": seat, transform: `translate(${x} ${y}) rotate(${turn})` };
        box.parentNode.append(shape("g", attributes, disc, text));
      });
    }
  }

  // The space and the lane that were tapped, and the racer there, the one that was hit before any other.
  function tapped(target, racers) {
    const space = target.closest("[data-space]");
    if (!space) return null;
    const hit = target.closest(".pawn")?.dataset.seat;
    const seat = hit ? Number(hit) : racers.findIndex((racer) => standsIn(racer, space, target.dataset.lane));
    const lane = hit ? racers[seat].lane : target.dataset.lane && Number(target.dataset.lane);
    return { space: Number(space.dataset.space), lane, seat };
  }

  return { draw, pawns, tapped };
})();
