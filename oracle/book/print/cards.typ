// Sheets of nine 63 × 88 mm cards. Each sheet of faces is followed by its backs, mirrored for the long edge.
// All borders have one colour, so neighbours are each other's bleed and one cut parts them.

#let data = json(bytes(sys.inputs.data))
#let (ink, accent, tint, night, gold) = ("#2b2622", "#a22c20", "#fffaf0", "#26323a", "#e5c477").map(rgb)
#let (width, height, bleed, across, down) = (63mm, 88mm, 3mm, 3, 3)
#let (sheet-width, sheet-height) = if data.paper == "letter" { (8.5in, 11in) } else { (210mm, 297mm) }
#let (left-edge, top-edge) = ((sheet-width - across * width) / 2, (sheet-height - down * height) / 2)

#let flag(colour) = grid(
  columns: (2mm,) * 13, rows: (2mm, 2mm), fill: (x, y) => if calc.even(x + y) { colour }, ..([],) * 26,
)

// The largest of the sizes at which the words fit. If none does, the card's number is left under <overflow>.
#let fitted(index, part, sizes, room) = context {
  let words = data.cards.at(index).at(part)
  let at(size) = block(width: room.width, text(size, words))
  let fits(size) = (
    measure(at(size)).height <= room.height
      and words.split(regex("[ \t-]")).all(word => measure(text(size, word)).width <= room.width)
  )
  let size = sizes.find(fits)
  if size == none { [#metadata((index, part)) <overflow>] } else { at(size) }
}

#let face(index) = block(width: width, height: height, {
  set align(center + horizon)
  place(top + center, dy: 3mm, block(height: 15mm, {
    set text(fill: white, weight: "bold")
    align(center + horizon, fitted(index, "name", (19pt, 16pt, 13pt, 11pt), (width: 55mm, height: 14mm)))
  }))
  place(top + center, dy: 19mm, block(width: 56mm, height: 65.5mm, fill: tint, radius: 2.5mm, {
    place(top + center, dy: 4mm, flag(ink))
    place(center + horizon, dy: 3mm, {
      fitted(index, "text", (14pt, 13pt, 12pt, 11pt, 10pt, 9pt), (width: 49mm, height: 50mm))
    })
  }))
})

#let back = block(width: width, height: height, align(center + horizon, {
  block(width: 55mm, height: 80mm, radius: 2.5mm, inset: 4mm, stroke: .8pt + gold, clip: true, {
    flag(gold)
    block(spacing: 7mm, text(if data.title.len() > 30 { 13pt } else { 19pt }, fill: gold, weight: "bold", data.title))
    flag(gold)
  })
}))

#let stroke-at(x, y, length, angle, colour) = place(dx: x, dy: y, line(length: length, angle: angle, stroke: .3pt + colour))

// In the margins, in line with each cut.
#let cut-marks = {
  for column in range(across + 1) { for y in (top-edge - 9mm, sheet-height - top-edge + 3mm) {
    stroke-at(left-edge + column * width, y, 6mm, 90deg, black)
  } }
  for row in range(down + 1) { for x in (left-edge - 9mm, sheet-width - left-edge + 3mm) {
    stroke-at(x, top-edge + row * height, 6mm, 0deg, black)
  } }
}

#let sheet(cards, is-back: false) = page({
  let corners = range(cards.len()).map(slot => {
    let column = if is-back { across - 1 - calc.rem(slot, across) } else { calc.rem(slot, across) }
    (left-edge + column * width, top-edge + calc.quo(slot, across) * height)
  })
  cut-marks
  for (x, y) in corners {
    let fill = if is-back { night } else { accent }
    place(dx: x - bleed, dy: y - bleed, rect(width: width + 2 * bleed, height: height + 2 * bleed, fill: fill))
  }
  for ((x, y), index) in corners.zip(cards) {
    place(dx: x, dy: y, if is-back { back } else { face(index) })
    // The margins go with the first cuts, so each corner of a face has a small cross too.
    if not is-back { for x in (x, x + width) { for y in (y, y + height) {
      stroke-at(x - 1mm, y, 2mm, 0deg, white) + stroke-at(x, y - 1mm, 2mm, 90deg, white)
    } } }
  }
  if not is-back { place(dx: left-edge - 6mm, dy: top-edge + 8mm, rotate(-90deg, reflow: true, text(6pt, data.advice))) }
})

#set document(title: data.title, date: none)
#set text(font: "Libertinus Serif", fill: ink, lang: data.lang, hyphenate: false)
#set par(leading: .5em)
#set page(width: sheet-width, height: sheet-height, margin: 0pt)

#for cards in range(data.cards.len()).chunks(across * down) {
  sheet(cards)
  sheet(cards, is-back: true)
}
