// A card of 63 × 88 mm, face and back, without its bleed. A string in the data is always plain text.

#let data = json(bytes(sys.inputs.data))
#let (width, height, bleed) = (63mm, 88mm, 3mm)
#let look-of(card) = data.looks.at(card.look)

#let flag(colour) = grid(
  columns: (2mm,) * 13, rows: (2mm, 2mm), fill: (x, y) => if calc.even(x + y) { colour }, ..([],) * 26,
)

// The words at the largest of the sizes at which they fit. If none does, the card's number is left under <overflow>.
#let fitted(index, part, sizes, room, words, shown) = context {
  let at(size) = block(width: room.width, text(size, shown))
  let fits(size) = (
    measure(at(size)).height <= room.height
      and words.split(regex("[ \t\n\p{Han}\p{Hiragana}\p{Katakana}-]")).all(word => measure(text(size, word)).width <= room.width)
  )
  let size = sizes.find(fits)
  if size == none { [#metadata((index, part)) <overflow>] } else { at(size) }
}

#let draft-mark = if data.draft != false {
  place(center + horizon, rotate(-54deg, box(width: 100mm, text(
    font: "Libertinus Serif", 34pt, weight: "bold", fill: luma(50%).transparentize(65%), upper(data.draft.mark),
  ))))
}

#let face(index) = block(width: width, height: height, {
  let card = data.cards.at(index)
  let look = look-of(card)
  let (ink, title) = (rgb(look.ink), rgb(look.title))
  // The name's band is lower in a deck whose pictures need the room.
  let band = if data.cards.any(each => each.look == card.look and each.has-art) { 10mm } else { 15mm }
  let art = 34mm
  let foot = (card.kind, card.set).filter(each => each != "").join(" · ")
  let panel = height - band - if foot == none { 7.5mm } else { 10.5mm }
  set align(center + horizon)
  set par(leading: .5em, spacing: .9em, justify: false)
  set text(..look.font, fill: ink, hyphenate: false)
  place(top + center, dy: 3mm, block(height: band, {
    set align(center + horizon)
    set text(..look.title-font, fill: title)
    fitted(index, "name", (19pt, 16pt, 13pt, 11pt), (width: 55mm, height: band - 1mm), card.name, card.name)
  }))
  place(top + center, dy: band + 4mm, block(width: 56mm, height: panel, fill: rgb(look.paper), radius: 2.5mm, clip: true, {
    place(top + center, if card.art != none {
      image(card.art, width: 56mm, height: art, fit: "cover")
    } else if card.has-art {
      rect(width: 56mm, height: art, fill: luma(85%))
    } else {
      pad(top: 4mm, flag(ink))
    })
    let above = if card.has-art { art + 1.5mm } else { 10mm }
    let room = (width: if card.has-art { 51mm } else { 49mm }, height: panel - above - if card.has-art { 2mm } else { 4mm })
    let sizes = if card.has-art { (12pt, 11pt, 10pt, 9pt, 8pt) } else { (14pt, 13pt, 12pt, 11pt, 10pt, 9pt) }
    let flavour = if card.flavour != "" { parbreak() + text(.85em, style: "italic", card.flavour) }
    place(top + center, dy: above, block(height: room.height, {
      set align(center + horizon)
      let part = if flavour == none { "text" } else { "text, with the flavour," }
      fitted(index, part, sizes, room, card.text + " " + card.flavour, card.text + flavour)
    }))
  }))
  if foot != none {
    place(bottom + center, dy: -3mm, block(height: 3mm, text(fill: title, tracking: .04em, {
      fitted(index, "expansion's name", (7pt, 6pt), (width: 55mm, height: 3mm), foot, foot)
    })))
  }
  draft-mark
})

// What runs from the cut out to the edge of the bleed, and under the card.
#let ground(card, is-back) = {
  let look = look-of(card)
  let size = (width: width + 2 * bleed, height: height + 2 * bleed)
  if is-back and look.back-picture != none {
    image(look.back-picture, ..size, fit: "cover")
  } else {
    rect(..size, fill: rgb(if is-back { look.back } else { look.border }))
  }
}

#let back(index) = block(width: width, height: height, clip: true, {
  let card = data.cards.at(index)
  let look = look-of(card)
  let ink = rgb(look.on-back)
  if look.back-picture != none {
    place(dx: -bleed, dy: -bleed, box(width: width + 2 * bleed, height: height + 2 * bleed, ground(card, true)))
  } else {
    set text(..look.title-font, fill: ink, hyphenate: false)
    set par(leading: .5em)
    align(center + horizon, block(width: 55mm, height: 80mm, radius: 2.5mm, inset: 4mm, stroke: .8pt + ink, clip: true, {
      flag(ink)
      block(spacing: 7mm, text(if data.title.len() > 30 { 13pt } else { 19pt }, data.title))
      flag(ink)
      if card.kind != "" { place(bottom + center, dy: -4mm, text(13pt, card.kind)) }
    }))
  }
})
