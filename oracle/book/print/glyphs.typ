// One letter a page, to see which of them a font has.

#let data = json(bytes(sys.inputs.data))
#set text(..data.font, fallback: data.fallback)
#for letter in data.letters { page(width: 20pt, height: 20pt, margin: 0pt, letter) }
