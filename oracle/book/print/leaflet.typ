// An expansion's leaflet, on pages of half a sheet: its cards with their notes, then questions and answers.

#import "card.typ": data, face, height, look-of, width

#let look = look-of(data.cards.first())
#let (ink, soft, tint) = ("#2b2622", "#665c52", "#f8f2e4").map(rgb)
#let (page-width, page-height) = if data.paper == "letter" { (5.5in, 8.5in) } else { (148mm, 210mm) }
#let small = 42%

#set document(title: data.name, date: none)
#set text(10pt, font: "Libertinus Serif", fill: ink, lang: data.lang)
#set par(leading: .55em, spacing: .7em)
#set page(
  width: page-width, height: page-height, margin: (x: 14mm, top: 15mm, bottom: 17mm),
  header: if data.draft != false { align(center, text(8pt, weight: "bold", fill: soft, upper(data.draft.means))) },
  footer: context align(center, text(8pt, fill: soft, data.name + " · " + counter(page).display())),
)
#show heading.where(level: 1): it => block(above: 1.5em, below: .9em, width: 100%, sticky: true, {
  block(stroke: (bottom: 1.2pt + rgb(look.border)), inset: (bottom: 4pt), width: 100%, text(15pt, it.body))
})
#show heading.where(level: 2): it => block(above: 1.3em, below: .6em, sticky: true, text(11pt, it.body))

#block(width: 100%, fill: rgb(look.border), inset: 14pt, radius: 4pt, align(center, text(fill: rgb(look.title), {
  text(24pt, ..look.title-font, data.name)
  parbreak()
  data.subtitle
})))

#if data.name != data.words.at("new cards") { heading(data.words.at("new cards")) }

#for (index, card) in data.cards.enumerate() {
  let shrunk = box(fill: rgb(look-of(card).border), radius: 3mm, face(index))
  block(breakable: data.notes.at(index).join(default: "").len() > 1500, above: 1em, grid(
    columns: (auto, 1fr), gutter: 10pt, pdf.artifact(scale(small, reflow: true, shrunk)), {
      heading(level: 2, if card.kind == "" { card.name } else { card.name + " · " + card.kind })
      par(card.text)
      for note in data.notes.at(index) { par(text(9pt, style: "italic", note)) }
    },
  ))
}

#let example(shown) = block(width: 100%, fill: tint, inset: 7pt, radius: 3pt, breakable: shown.steps.len() > 10, {
  set text(8.5pt)
  par(text(fill: soft, shown.position))
  if shown.steps != () { par(hanging-indent: 0pt, shown.steps.map(text).join(linebreak())) }
  par(strong(shown.outcome))
})

#if data.draft == false {
  heading(data.words.questions)
  if data.faq == () { data.words.at("no questions") }
  for entry in data.faq {
    heading(level: 2, entry.question)
    for answer in entry.answers {
      if answer.ruling != "" { block(sticky: true, emph(answer.ruling)) }
      let words = (answer.finding, answer.rule, answer.at("rule text")).filter(each => each != "")
      if words != () { block(sticky: true, words.join(" ")) }
      answer.examples.map(example).join()
    }
  }
}
