// Sheets of nine 63 × 88 mm cards. Each sheet of faces is followed by its backs, mirrored for the long edge.
// The cards of a sheet have one look, so neighbours are each other's bleed and one cut parts them.

#import "card.typ": back, bleed, data, face, ground, height, look-of, width

#let (across, down) = (3, 3)
#let (sheet-width, sheet-height) = if data.paper == "letter" { (8.5in, 11in) } else { (210mm, 297mm) }
#let (left-edge, top-edge) = ((sheet-width - across * width) / 2, (sheet-height - down * height) / 2)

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
  let first = data.cards.at(cards.first())
  for (x, y) in corners { place(dx: x - bleed, dy: y - bleed, ground(first, is-back)) }
  let cross = rgb(look-of(first).title)
  for ((x, y), index) in corners.zip(cards) {
    place(dx: x, dy: y, if is-back { back(index) } else { face(index) })
    // The margins go with the first cuts, so each corner of a face has a small cross too.
    if not is-back { for x in (x, x + width) { for y in (y, y + height) {
      stroke-at(x - 1mm, y, 2mm, 0deg, cross) + stroke-at(x, y - 1mm, 2mm, 90deg, cross)
    } } }
  }
  let advice = if data.draft == false { data.advice } else { data.draft.means }
  if not is-back { place(dx: left-edge - 6mm, dy: top-edge + 8mm, rotate(-90deg, reflow: true, text(6pt, advice))) }
})

#set document(title: data.title, date: none)
#set text(font: "Libertinus Serif", lang: data.lang)
#set page(width: sheet-width, height: sheet-height, margin: 0pt)

#for look in range(data.looks.len()) {
  for cards in range(data.cards.len()).filter(index => data.cards.at(index).look == look).chunks(across * down) {
    sheet(cards)
    sheet(cards, is-back: true)
  }
}
