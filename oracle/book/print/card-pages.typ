// Each card's face, then its back, on pages of the card's size with bleed all round.

#import "card.typ": back, bleed, data, face, ground, height, width

#set document(title: data.title, date: none)
#set text(lang: data.lang)
#set page(width: width, height: height, bleed: bleed, margin: 0pt)

#for (index, card) in data.cards.enumerate() {
  page(background: ground(card, false), face(index))
  page(background: ground(card, true), back(index))
}
