// The booklet. Its pages come as trees of docutils nodes, in which a string is always plain text.

#let data = json(bytes(sys.inputs.data))
#let (ink, soft, accent, tint, rule) = ("#2b2622", "#665c52", "#a22c20", "#f8f2e4", "#ddcfb4").map(rgb)
#let tags = (loop: "#f6c9bf", refuted: "#f6c9bf", order: "#cfe4f3", tested: "#cfe4f3", proved: "#cfe8c2", exhausted: "#cfe8c2")
#let (width, height) = if data.paper == "letter" { (5.5in, 8.5in) } else { (148mm, 210mm) }

#let anchors(node) = if type(node) == str { () } else { node.ids + node.at("children", default: ()).map(anchors).flatten() }
#let known = data.pages.map(anchors).flatten()

#let flag(squares) = grid(columns: (4pt,) * squares, rows: (4pt, 4pt), fill: (x, y) => if calc.even(x + y) { ink }, ..([],) * 2 * squares)
#let caption(body) = text(6.5pt, fill: soft, weight: "bold", tracking: .06em, upper(body))

#let paragraphs = (
  label: body => block(sticky: true, below: .5em, caption(body)),
  basis: body => block(above: .6em, text(7.5pt, fill: soft, body)),
  small: body => block(above: .6em, text(8pt, fill: soft, body)),
  setting: body => block(sticky: true, spacing: .6em, text(7.5pt, fill: soft, body)),
  note: body => block(stroke: (left: 1.5pt + rule), inset: (left: 6pt, y: 1pt), emph(body)),
  outcome: body => block(par(justify: false, strong(body))),
  on-table: body => block(above: .5em, par(justify: false, text(7pt, fill: soft, body))),
  card-name: body => [],
  tagline: body => block(text(14pt, emph(body))),
  preface: body => block(text(9pt, body)),
  facts: body => block(below: 2.5em, text(9pt, fill: soft, tracking: .08em, upper(body))),
)

#let spans = (
  strong: strong,
  number: text.with(fill: accent),
  badge: emph,
  cited: text.with(7pt, fill: soft),
  cast: text.with(7pt, fill: soft),
)

#let panel = block.with(width: 100%, inset: 7pt, radius: 3pt)
#let boxes = (
  variant: parts => panel(fill: rgb("#eaf0f3"), breakable: false, parts.join()),
  boards: parts => block(breakable: false, stack(spacing: 6pt, ..parts)),
  annotations: parts => block(text(8.5pt, parts.join())),
  side-by-side: parts => block(breakable: false, grid(columns: (38%, 1fr).slice(-parts.len()), gutter: 10pt, ..parts)),
  card-face: parts => panel(fill: tint, stroke: .7pt + accent, radius: 5pt, align(center, par(justify: false, parts.last()))),
  plain: parts => { set par(justify: false); set list(marker: ([], [›]), indent: 0pt, body-indent: 3pt); text(9pt, parts.join()) },
  track: parts => block(breakable: false, parts.join()),
  claim: parts => block(breakable: false, parts.join()),
)

#let descendants(node, tag) = if type(node) == str { () } else if node.tag == tag { (node,) } else {
  node.children.map(child => descendants(child, tag)).flatten()
}

#let render(node, bare: false) = {
  if type(node) == str { return text(node) }
  let styled(table) = node.styles.find(style => style in table)
  if node.tag == "raw" { return image(bytes(node.svg), format: "svg", width: if node.is_tall { 72% } else { 100% }) }
  if node.tag == "table" {
    let rows = descendants(node, "row").map(row => row.children.map(render))
    return text(9pt, table(
      columns: rows.first().len(), stroke: (x, y) => (bottom: .4pt + rule), inset: (x: 8pt, y: 3pt),
      align: (x, y) => if x == 0 { left } else { right },
      table.header(..rows.first().map(strong)), ..rows.slice(1).flatten(),
    ))
  }
  let parts = node.children.map(child => render(child, bare: node.tag == "container" and "card-face" in node.styles))
  let body = parts.join(default: [])
  if node.tag == "section" {
    parts.first() + node.ids.map(id => [#metadata(none)#label(id)]).join() + parts.slice(1).join()
  } else if node.tag == "title" {
    heading(level: node.level, body)
  } else if node.tag == "reference" {
    if node.to in known { context link(query(label(node.to)).at(0, default: query(heading).first()).location(), body) } else { body }
  } else if bare {
    body
  } else if node.tag == "handle" {
    block(sticky: true, body)
  } else if node.tag == "paragraph" {
    if styled(paragraphs) != none { paragraphs.at(styled(paragraphs))(body) } else { par(body) }
  } else if node.tag == "inline" and "tag" in node.styles {
    box(fill: rgb(tags.at(node.styles.last(), default: "#efe0bd")), inset: (x: 3pt), outset: (y: 2pt), radius: 2pt, caption(body))
  } else if node.tag == "inline" and styled(spans) != none {
    spans.at(styled(spans))(body)
  } else if node.tag == "fold" and not node.is_open {
    block(breakable: false, above: 1em, text(9pt, body))
  } else if node.tag == "fold" {
    panel(stroke: .5pt + rule, text(9pt, body))
  } else if node.tag == "container" and styled(boxes) != none {
    boxes.at(styled(boxes))(parts)
  } else if node.tag == "bullet_list" {
    if "key" in node.styles { body } else { list(spacing: .6em, ..parts) }
  } else if node.tag == "enumerated_list" {
    let steps = enum(spacing: .55em, numbering: number => text(7.5pt, fill: accent, str(number)), ..parts)
    block(breakable: parts.len() > 8, sticky: true, steps)
  } else if node.tag == "list_item" {
    pad(left: node.depth * 7pt, body)
  } else {
    body
  }
}

#set document(title: data.title, date: none)
#set text(10pt, font: "Libertinus Serif", fill: ink, lang: data.lang)
#set par(justify: true, leading: .55em, spacing: .8em)
#set page(width: width, height: height, margin: (inside: 17mm, outside: 14mm, top: 18mm, bottom: 18mm))

#page(fill: tint, align(center + horizon, {
  set par(justify: false)
  text(32pt, fill: accent, weight: "bold", data.title)
  block(above: 1.5em, below: 1.8em, flag(36))
  data.cover.children.slice(1).map(render).join()
  block(above: 2.5em, text(13pt, smallcaps(data.words.rulebook)))
}))

#set page(footer: context {
  let chapter = query(heading.where(level: 1)).filter(each => each.location().page() <= here().page()).at(-1, default: none)
  let parts = (strong(counter(page).display()), if chapter != none { chapter.body })
  set text(8pt, fill: soft)
  if calc.even(here().page()) { parts.join(h(1em)) } else { align(right, parts.rev().join(h(1em))) }
})
#show heading: set par(justify: false)
#show heading.where(level: 1): it => {
  pagebreak(weak: true)
  block(below: .7em, text(21pt, fill: accent, it.body))
  block(below: 1.4em, flag(16))
}
#show heading.where(level: 2): set text(12.5pt)
#show heading.where(level: 2): set block(above: 1.6em, below: .7em)
#show heading.where(level: 3): it => block(sticky: true, above: 1em, below: .6em, caption(it.body))
#show outline.entry.where(level: 1): it => block(above: 1em, strong(it))

#heading(outlined: false, data.words.contents)
#columns(2, text(8.5pt, { set par(justify: false); outline(title: none, depth: 2, indent: 0pt) }))

#data.pages.map(render).join()

#v(1fr)
#align(center, text(8pt, fill: soft, emph(data.words.colophon)))
